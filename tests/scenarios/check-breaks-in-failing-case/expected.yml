# A new break counts in a case that was failing already.
exit: 1
blocking:
  - regression bikes
