# Moving the suite does not make it a first installation.
exit: 1
blocking:
  - check-removed crossing
options: ["-c", "evals/evalgate.yml"]
head_deletes: [evalgate.yml, cases.yml, baseline.yml, candidate.yml]
