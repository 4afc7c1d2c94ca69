cases: cases.yml
baseline: baseline.yml
candidate: good.yml
