# A known failure does not excuse an answer that cannot be checked.
exit: 1
blocking:
  - less-grounded times
