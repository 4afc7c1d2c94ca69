cases: cases.yml
baseline: false
candidate: candidate.yml
