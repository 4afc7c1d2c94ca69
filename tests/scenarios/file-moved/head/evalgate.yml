cases: suite/cases.yml
baseline: suite/old.yml
candidate: suite/new.yml
