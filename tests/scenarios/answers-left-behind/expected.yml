# Answers of a deleted case are not unknown ids.
exit: 1
blocking:
  - case-removed crossing
