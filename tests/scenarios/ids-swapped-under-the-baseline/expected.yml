# Swapping ids cannot give a case another's failing baseline.
exit: 1
blocking:
  - baseline-worse dogs
  - baseline-worse bikes
