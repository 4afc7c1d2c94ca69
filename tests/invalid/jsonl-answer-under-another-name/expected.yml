at: answers.jsonl:1
says: [neither “answer” nor “error”, output, fields]
