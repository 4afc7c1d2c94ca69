at: cases.csv:2
says: [Column “must”, backslash twice]
