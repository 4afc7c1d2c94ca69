cases: case.yml
baseline: baseline.yml
candidate: candidate.yml
