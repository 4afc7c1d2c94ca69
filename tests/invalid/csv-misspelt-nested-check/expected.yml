at: cases.csv:1
says: [Did you mean “limits.words”]
