at: answers.jsonl.gz
says: [gzip, damaged]
