- id: a1
  must: nine
  mustnot: closed
