# The old check runs for a reworded question too.
exit: 1
blocking:
  - regression crossing
