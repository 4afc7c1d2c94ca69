# The stricter number of samples holds.
exit: 1
blocking:
  - setting-loosened
  - no-answer crossing
  - no-answer dogs
  - no-answer bikes
