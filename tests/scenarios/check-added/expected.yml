# An added check that passes is green, in a failing case too.
exit: 0
