cases: cases.yml
baseline: baseline.yml
candidate: candidate.yml
defaults: {must_not: sorry}
