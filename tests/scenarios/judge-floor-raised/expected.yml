# A higher floor is green.
exit: 0
