at: answers.run:2
says: [6 columns]
