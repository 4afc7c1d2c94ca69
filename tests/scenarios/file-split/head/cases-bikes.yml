- id: bikes
  question: What does a bike cost, and where does it go?
  contains: [3 euros, car deck]
