at: cases.csv:3
says: ['“1,234”', '“2,5”']
