at: cases.yml:10
says: [aliases, limit]
