at: cases.yml:2
says: [single quotes]
