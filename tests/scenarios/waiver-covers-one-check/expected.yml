# Another check of the same case still blocks.
exit: 1
blocking:
  - regression crossing
