# An added check has no earlier failure to excuse it.
exit: 1
blocking:
  - new-failure dogs
