cases: cases.*
baseline: false
candidate: answer.yml
