at: cases.json:2
says: [backslash twice]
