# The new check must pass, though the baseline fails it too.
exit: 1
blocking:
  - new-failure dogs
noted:
  - check-edited dogs
