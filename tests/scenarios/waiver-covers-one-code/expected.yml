# Waiving a break does not allow deleting the check.
exit: 1
blocking:
  - check-removed crossing
noted:
  - waiver-idle crossing
