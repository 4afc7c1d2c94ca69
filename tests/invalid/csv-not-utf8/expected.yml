at: answers.csv:3
says: [not UTF-8, CSV UTF-8]
