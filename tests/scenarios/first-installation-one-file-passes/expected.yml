# And they do.
exit: 0
base_deletes: [evalgate.yml, cases.yml, baseline.yml, candidate.yml]
