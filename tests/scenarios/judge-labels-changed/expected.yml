# Rewriting the labels could pass a bad judge.
exit: 1
blocking:
  - setting-loosened
