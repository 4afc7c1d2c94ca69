# The config names a worse baseline.
exit: 1
blocking:
  - source-changed
  - regression crossing
  - baseline-worse crossing
