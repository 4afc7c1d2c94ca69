cases: cases.yml
candidate: candidate.yml
