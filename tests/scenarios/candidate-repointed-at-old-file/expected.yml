# The answers are deleted, and older ones named instead.
exit: 1
blocking:
  - source-changed
head_deletes: [candidate.yml]
