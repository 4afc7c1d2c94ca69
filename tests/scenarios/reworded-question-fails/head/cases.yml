- id: crossing
  question: How long is the crossing?
  must: '\b40 minutes\b'
  must_not: cancelled
- id: dogs
  question: Can I bring a dog?
  contains: lead
- id: bikes
  question: How much is a bike, and where does it go?
  contains: [3 euros, car deck]
