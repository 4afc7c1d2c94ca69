# No ref is needed to find the default branch.
exit: 1
blocking:
  - regression crossing
options: []
base_deletes: [baseline.yml]
