- id: a1
  must: 'nine
- id: a2
  must: lane
