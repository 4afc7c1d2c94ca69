at: answers.csv:2
says: [not closed, line 3]
