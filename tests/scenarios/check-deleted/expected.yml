# Deleting a check blocks.
exit: 1
blocking:
  - check-removed crossing
