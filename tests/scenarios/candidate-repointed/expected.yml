# The config looks away from the real answers.
exit: 1
blocking:
  - source-changed
