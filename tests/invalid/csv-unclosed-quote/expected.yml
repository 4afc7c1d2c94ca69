at: answers.csv:2
says: [never closed]
