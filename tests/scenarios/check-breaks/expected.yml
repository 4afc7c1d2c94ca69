# A check passed and now fails.
exit: 1
blocking:
  - regression crossing
statuses: {"crossing": "blocked", "dogs": "passed", "bikes": "known"}
