cases: cases.*
baseline: false
candidate: {path: answers.yml, format: promtfoo}
