at: cases.csv:2
says: [Column 2, no header]
