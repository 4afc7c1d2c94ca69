# A file is no longer watched.
exit: 1
blocking:
  - setting-loosened
says:
  - "tools.txt"
