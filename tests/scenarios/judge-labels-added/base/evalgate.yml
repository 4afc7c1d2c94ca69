cases: cases.yml
baseline: baseline.yml
candidate: candidate.yml
judge: {provider: openai, model: large, min_kappa: 0.7, labels: labels.jsonl}
