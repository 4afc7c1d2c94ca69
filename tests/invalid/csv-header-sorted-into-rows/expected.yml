at: cases.csv:1
says: [above the header on line 2]
