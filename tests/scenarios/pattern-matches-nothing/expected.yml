# The pattern matches the empty string.
exit: 2
says:
  - "cases.yml:3"
  - "crossing"
  - "(40 minutes)?"
