at: cases.jsonl
says: [No row has “checks.forbiden”]
