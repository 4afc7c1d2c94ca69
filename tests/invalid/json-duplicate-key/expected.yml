at: cases.json:3
says: [Duplicate key “must”]
