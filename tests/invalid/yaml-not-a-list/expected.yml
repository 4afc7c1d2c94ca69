at: cases.yml:1
says: [list of cases, dash]
