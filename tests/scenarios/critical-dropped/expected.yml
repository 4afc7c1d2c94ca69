# The case stays critical.
exit: 1
blocking:
  - setting-loosened bikes
  - critical bikes
