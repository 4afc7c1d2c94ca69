# Two cases share an id.
exit: 2
says:
  - "cases.yml:11"
  - "Duplicate id"
