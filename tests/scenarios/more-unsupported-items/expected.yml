# A failing grounding check gets worse.
exit: 1
blocking:
  - less-grounded times
