# Correcting a check that was failing is green.
exit: 0
noted:
  - check-edited bikes
