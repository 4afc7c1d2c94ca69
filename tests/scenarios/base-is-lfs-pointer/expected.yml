# A pointer is not a baseline.
exit: 2
says:
  - "LFS"
