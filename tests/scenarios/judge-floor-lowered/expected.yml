# A lower floor for the judge blocks.
exit: 1
blocking:
  - setting-loosened
