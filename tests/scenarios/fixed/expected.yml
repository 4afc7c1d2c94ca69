# A failing case passes now.
exit: 0
statuses: {"bikes": "fixed"}
