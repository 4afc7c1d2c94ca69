at: answers.csv:2
says: [more cells]
