cases: cases.yml
baseline: ./candidate.yml
candidate: candidate.yml
