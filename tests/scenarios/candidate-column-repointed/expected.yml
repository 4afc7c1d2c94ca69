# Another column stands in for the answers, in a moved file.
exit: 1
blocking:
  - source-changed
head_deletes: [candidate.yml]
