# Its own files are still compared.
exit: 1
blocking:
  - regression crossing
base_deletes: [evalgate.yml, cases.yml, baseline.yml, candidate.yml]
