# An edit to the defaults is one finding, however many cases inherit it.
exit: 1
blocking:
  - check-removed
says:
  - "3 cases"
