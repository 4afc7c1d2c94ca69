# A baseline answer that is empty excuses nothing.
exit: 1
blocking:
  - new-failure bikes
