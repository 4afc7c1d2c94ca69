# The old question's baseline answer may go.
exit: 0
