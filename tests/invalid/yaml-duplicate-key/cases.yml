- id: a1
  must: nine
  must: open
