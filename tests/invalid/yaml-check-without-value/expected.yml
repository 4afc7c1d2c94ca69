at: cases.yml:2
says: [“must_not” has no value]
