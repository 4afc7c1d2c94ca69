at: answers.jsonl:1
says: [exponent, limit]
