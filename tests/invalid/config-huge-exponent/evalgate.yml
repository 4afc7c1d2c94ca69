cases: cases.*
baseline: false
candidate: answers.yml
samples: 1e999999999
