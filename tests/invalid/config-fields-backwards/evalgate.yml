cases: cases.*
baseline: false
candidate: {path: answers.yml, fields: {output: answer}}
