cases: cases.*
baseline: false
candidate: {path: answers.csv, fields: {answer: Replay}}
