- id: a1
  must_not:
  must: nine
