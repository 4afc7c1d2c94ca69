- id: crossing
  question: How long is the trip?
  must: 'minutes|hour'
  must_not: cancelled
- id: dogs
  question: Can I bring a dog?
  contains: lead
- id: bikes
  question: What does a bike cost, and where does it go?
  contains: [3 euros, car deck]
