at: answers.jsonl:1
says: ['Unknown id or question “Do you deliver?”']
