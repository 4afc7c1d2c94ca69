# Both sides name one file.
exit: 2
says:
  - "evalgate.yml:2"
  - "same file"
