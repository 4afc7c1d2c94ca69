# A wider tolerance blocks even while the answer is exact.
exit: 1
blocking:
  - setting-loosened fare
