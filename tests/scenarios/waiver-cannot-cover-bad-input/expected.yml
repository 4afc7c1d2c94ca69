# No verdict cannot be waived.
exit: 2
says:
  - "Unknown id"
