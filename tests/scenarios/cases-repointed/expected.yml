# The config looks away from a cases file.
exit: 1
blocking:
  - source-changed
  - case-removed crossing
