at: cases.csv:2
says: [“1.234”, Write 1234]
