# A base that names no real file is invalid, not new.
exit: 1
blocking:
  - base-invalid
