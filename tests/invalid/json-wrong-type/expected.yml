at: cases.json:3
says: [Case “a2”, “critical”, true or false]
