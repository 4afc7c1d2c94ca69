at: answers.txt
says: [format is not known, .jsonl]
