# An answer has no case.
exit: 2
says:
  - "candidate.yml:4"
  - "Unknown id"
