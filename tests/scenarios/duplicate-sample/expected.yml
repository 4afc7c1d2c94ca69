# Two answers share an id and a sample.
exit: 2
says:
  - "candidate.yml:4"
  - "Duplicate"
