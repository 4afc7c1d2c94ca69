# The pattern does not compile.
exit: 2
says:
  - "cases.yml:4"
  - "crossing"
  - "(cancelled"
