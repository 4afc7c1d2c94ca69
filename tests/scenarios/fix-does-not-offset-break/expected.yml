# One check is fixed and another breaks, in one case and across cases.
exit: 1
blocking:
  - regression bikes
  - regression dogs
