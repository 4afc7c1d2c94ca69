# Moved files are no rule change.
exit: 0
head_deletes: [cases.yml, baseline.yml, candidate.yml]
