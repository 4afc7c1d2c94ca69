# An untracked baseline is used, and the report says so.
exit: 0
says:
  - "does not track this baseline"
base_deletes: [baseline.yml]
