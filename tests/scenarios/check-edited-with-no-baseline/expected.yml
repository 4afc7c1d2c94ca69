# With no baseline, the old check must pass too.
exit: 1
blocking:
  - regression crossing
base_deletes: [baseline.yml]
