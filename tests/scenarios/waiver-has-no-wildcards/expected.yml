# A star is just an id.
exit: 1
blocking:
  - regression crossing
noted:
  - waiver-idle *
