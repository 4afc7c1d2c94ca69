# A new case must pass, even if the change gives it a failing baseline.
exit: 1
blocking:
  - new-failure cafe
