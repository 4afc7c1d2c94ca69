# The stricter k holds.
exit: 1
blocking:
  - setting-loosened times
  - regression times
