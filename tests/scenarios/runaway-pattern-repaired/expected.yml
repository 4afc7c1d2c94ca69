# The old pattern cannot run, and that can be waived.
exit: 1
blocking:
  - base-invalid
says:
  - "time limit"
