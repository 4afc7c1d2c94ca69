at: cases.yml:2
says: [Indent with spaces]
