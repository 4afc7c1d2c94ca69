# What the base branch gained since is not held against the change.
exit: 0
