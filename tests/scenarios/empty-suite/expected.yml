# There are no cases.
exit: 2
says:
  - "no cases"
