cases: cases.yml
baseline: baseline.yml
candidate: {path: log.yml, fields: {answer: ideal}}
