# A missing answer blocks and stays in the denominator.
exit: 1
blocking:
  - no-answer dogs
passing: [1, 3]
