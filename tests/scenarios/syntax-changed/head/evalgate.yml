cases: cases.jsonl
baseline: baseline.yml
candidate: candidate.yml
