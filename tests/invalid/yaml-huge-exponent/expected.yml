at: cases.yml:1
says: [exponent, limit]
