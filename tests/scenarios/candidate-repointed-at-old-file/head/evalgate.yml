cases: cases.yml
baseline: baseline.yml
candidate: archive.yml
