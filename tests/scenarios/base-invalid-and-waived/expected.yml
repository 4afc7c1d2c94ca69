# So the repository is never stuck.
exit: 0
