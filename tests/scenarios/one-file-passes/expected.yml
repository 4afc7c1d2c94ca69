# The baseline is the candidate at the base commit.
exit: 0
options: []
statuses: {"bikes": "known"}
base_deletes: [baseline.yml]
