at: cases.yml:3
says: [“a1”, “javascript”, “similar”]
