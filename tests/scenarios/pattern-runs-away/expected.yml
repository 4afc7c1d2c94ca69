# The pattern takes exponential time.
exit: 2
says:
  - "crossing"
  - "(a+)+$"
