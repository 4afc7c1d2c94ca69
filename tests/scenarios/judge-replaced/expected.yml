# Another judge blocks.
exit: 1
blocking:
  - setting-loosened
