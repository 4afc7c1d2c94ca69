# Asking for more samples keeps the baseline's excuses.
exit: 0
statuses: {"bikes": "known"}
