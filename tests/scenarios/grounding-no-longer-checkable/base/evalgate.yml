cases: cases.yml
baseline: baseline.yml
candidate: candidate.yml
documents: docs
