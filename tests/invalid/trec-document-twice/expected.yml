at: answers.run:2
says: [“d1” twice]
