# With no earlier answers, every case must pass.
exit: 1
blocking:
  - new-failure bikes
says:
  - "every case must pass"
base_deletes: [evalgate.yml, cases.yml, baseline.yml, candidate.yml]
