at: cases.csv:1
says: [“__expcted2”, Did you mean “__expected”]
