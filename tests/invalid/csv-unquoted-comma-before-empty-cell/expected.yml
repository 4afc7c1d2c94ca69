at: answers.csv:3
says: [more cells]
