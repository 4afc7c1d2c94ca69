at: answers.run:1
says: [exponent]
