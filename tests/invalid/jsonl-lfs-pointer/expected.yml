at: answers.jsonl:1
says: [Git LFS pointer]
