# A new baseline file cannot lower the bar.
exit: 1
blocking:
  - regression crossing
  - baseline-worse crossing
base_deletes: [baseline.yml]
