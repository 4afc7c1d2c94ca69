at: answers.jsonl:1
says: [“id” is missing, case]
