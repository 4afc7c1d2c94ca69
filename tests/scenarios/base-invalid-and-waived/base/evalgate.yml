casses: cases.yml
baseline: baseline.yml
candidate: candidate.yml
