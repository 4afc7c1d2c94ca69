at: cases.yml:2
says: [alias, anchor]
