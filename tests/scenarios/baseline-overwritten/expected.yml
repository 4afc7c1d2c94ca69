# The base commit's baseline is the one that counts.
exit: 1
blocking:
  - regression crossing
  - baseline-worse crossing
noted:
  - baseline-edited
