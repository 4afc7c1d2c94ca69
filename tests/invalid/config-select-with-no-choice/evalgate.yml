cases: cases.*
baseline: false
candidate: {path: answers.yml, select: small}
