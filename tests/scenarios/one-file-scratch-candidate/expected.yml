# Answers named on the command line are compared with the committed ones.
exit: 1
blocking:
  - regression crossing
options: ["--candidate", "try.yml"]
base_deletes: [baseline.yml]
