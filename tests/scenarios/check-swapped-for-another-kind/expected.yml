# A check of another kind does not stand in for a deleted one.
exit: 1
blocking:
  - check-removed crossing
