- id: a1
  limits: {cost: 1e999999999}
