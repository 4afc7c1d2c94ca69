# A baseline that loses an answer is worse.
exit: 1
blocking:
  - baseline-worse dogs
