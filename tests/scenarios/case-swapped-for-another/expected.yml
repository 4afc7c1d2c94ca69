# A new case with the same checks does not stand in for a deleted one.
exit: 1
blocking:
  - case-removed dogs
