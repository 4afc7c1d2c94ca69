# The first change uses its own files, and says so.
exit: 0
says:
  - "First installation"
base_deletes: [evalgate.yml, cases.yml, baseline.yml, candidate.yml]
