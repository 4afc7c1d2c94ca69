# A baseline answer that is errored excuses nothing.
exit: 1
blocking:
  - new-failure bikes
