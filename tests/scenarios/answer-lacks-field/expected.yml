# A check fails when the answer lacks what it needs.
exit: 1
blocking:
  - regression dogs
