# More labels are green.
exit: 0
