at: cases.yml:3
says: [Duplicate key “must”, line 2]
