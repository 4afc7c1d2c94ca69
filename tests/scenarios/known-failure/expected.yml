# The same check fails on both sides.
exit: 0
statuses: {"bikes": "known"}
