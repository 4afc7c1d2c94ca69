# Dropping the baseline file is green.
exit: 0
head_deletes: [baseline.yml]
