# An edit is always listed.
exit: 0
noted:
  - check-edited crossing
