cases: cases.*
baseline: false
canidate: answers.yml
