# Promoting answers that are no worse is green.
exit: 0
noted:
  - baseline-edited
