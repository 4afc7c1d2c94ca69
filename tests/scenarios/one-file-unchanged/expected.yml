# Equal content at two commits is noted.
exit: 0
says:
  - "identical"
base_deletes: [baseline.yml]
