# Deleting a case blocks.
exit: 1
blocking:
  - case-removed crossing
