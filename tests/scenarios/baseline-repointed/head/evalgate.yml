cases: cases.yml
baseline: worse.yml
candidate: candidate.yml
