# A worse baseline would excuse the next change.
exit: 1
blocking:
  - baseline-worse crossing
noted:
  - baseline-edited
