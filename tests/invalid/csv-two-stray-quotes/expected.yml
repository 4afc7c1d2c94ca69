at: answers.csv:2
says: [takes in the row “a2”]
