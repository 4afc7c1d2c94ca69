# A stricter check that passes is green.
exit: 0
noted:
  - check-edited dogs
