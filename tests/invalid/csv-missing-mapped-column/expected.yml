at: answers.csv:1
says: [no column “Replay”, Did you mean “Reply”]
