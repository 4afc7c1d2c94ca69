at: cases.csv:1
says: [Unknown column “Mustnot”, Did you mean “must_not”]
