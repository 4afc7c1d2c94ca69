cases: easy.yml
baseline: baseline.yml
candidate: candidate.yml
