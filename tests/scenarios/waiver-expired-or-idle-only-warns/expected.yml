# Neither fails a run by itself.
exit: 0
noted:
  - waiver-expired crossing
  - waiver-idle crossing
