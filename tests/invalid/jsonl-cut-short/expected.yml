at: answers.jsonl:2
says: [Invalid JSON]
