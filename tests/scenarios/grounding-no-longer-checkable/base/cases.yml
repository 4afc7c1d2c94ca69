- id: times
  question: When do boats leave?
  grounded: true
