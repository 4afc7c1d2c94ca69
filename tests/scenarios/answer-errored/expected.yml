# An error blocks, in a case that was failing too.
exit: 1
blocking:
  - no-answer bikes
says:
  - "timed out"
