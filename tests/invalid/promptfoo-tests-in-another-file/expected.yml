at: cases.yml:2
says: [other files]
