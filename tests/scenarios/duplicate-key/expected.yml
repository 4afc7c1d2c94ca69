# A key stands twice.
exit: 2
says:
  - "cases.yml:8"
  - "Duplicate key"
