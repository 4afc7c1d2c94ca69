# Repairing the config is one finding.
exit: 1
blocking:
  - base-invalid
says:
  - "casses"
