# The report says that untracked cases are not protected.
exit: 0
says:
  - "does not track the cases"
base_deletes: [cases.yml]
