# The whole suite moves.
exit: 0
says:
  - "at the base commit"
options: ["-c", "evals/evalgate.yml"]
head_deletes: [evalgate.yml, cases.yml, baseline.yml, candidate.yml]
