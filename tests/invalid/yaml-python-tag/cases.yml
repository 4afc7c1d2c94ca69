- id: a1
  must: !!python/name:os.getcwd ''
