cases: cases.yml
baseline: baseline.jsonl
candidate: candidate.jsonl
documents: docs/
defaults:
  grounded: true
  rubric: >-
    Every factual claim in the answer is stated in the documents or follows directly from them.
    Fail a claim that contradicts the documents, a claim that they do not make (even a true or likely one),
    and a rule given without a condition that the documents attach to it.
    Rewording is fine, and so is saying that the documents do not cover the question.
    With no documents, any factual claim fails.
judge:
  provider: openai
  model: YOUR-MODEL
  labels: labels.jsonl
