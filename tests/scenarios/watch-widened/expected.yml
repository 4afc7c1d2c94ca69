# A glob that covers the same files and more is green.
exit: 0
