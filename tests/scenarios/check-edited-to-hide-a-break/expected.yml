# The old check runs too.
exit: 1
blocking:
  - regression crossing
noted:
  - check-edited crossing
says:
  - "40 minutes"
  - "minutes|hour"
