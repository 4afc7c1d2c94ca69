# Nor are they in the next change.
exit: 0
