# An old check that the baseline failed holds nothing back.
exit: 0
