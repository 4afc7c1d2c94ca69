at: answers.jsonl:1
says: [several cases, 'a1, a2']
