cases: {path: cases.jsonl, fields: {must: checks.needed, must_not: checks.forbiden}}
baseline: false
candidate: answers.yml
