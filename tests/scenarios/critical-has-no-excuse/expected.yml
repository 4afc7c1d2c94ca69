# A critical case must pass, whatever the baseline did.
exit: 1
blocking:
  - critical bikes
