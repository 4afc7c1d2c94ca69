cases: cases.*
baseline: false
candidate: answers.*
