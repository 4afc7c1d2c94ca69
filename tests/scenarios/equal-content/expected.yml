# Equal answers in two files are fine, and noted.
exit: 0
says:
  - "identical"
