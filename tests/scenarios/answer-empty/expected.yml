# An empty answer fails even a case with only must_not.
exit: 1
blocking:
  - no-answer dogs
passing: [1, 3]
