- id: a1
  must: &loop [*loop]
