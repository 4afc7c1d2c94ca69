# A case that moves to another file is the same case.
exit: 0
