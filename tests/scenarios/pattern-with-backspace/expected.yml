# Double quotes turned \b into a backspace.
exit: 2
says:
  - "cases.yml:3"
  - "crossing"
  - "backspace"
