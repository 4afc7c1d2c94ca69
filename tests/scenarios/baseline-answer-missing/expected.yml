# A baseline answer that is missing excuses nothing.
exit: 1
blocking:
  - new-failure bikes
