# Neither a case nor a check is known by its position.
exit: 0
