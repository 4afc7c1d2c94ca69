at: cases.csv:1
says: [Unknown column “Sprint”, metadata.Sprint]
