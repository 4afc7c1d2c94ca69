at: cases.csv:1
says: [no “id” column, Case, fields]
