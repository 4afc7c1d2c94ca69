- id: fare
  question: What is a return?
  number: {value: 20, tolerance: 10%}
