# A case has no checks.
exit: 2
says:
  - "cases.yml:5"
  - "no checks"
