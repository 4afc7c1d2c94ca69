# An expired waiver covers nothing.
exit: 1
blocking:
  - regression crossing
noted:
  - waiver-expired crossing
