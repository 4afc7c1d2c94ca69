at: cases.csv:1
says: [Two columns hold “question”]
