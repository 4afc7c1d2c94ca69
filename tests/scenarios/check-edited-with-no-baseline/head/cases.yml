- id: crossing
  question: How long is the crossing?
  must: 'minutes|hour'
  must_not: cancelled
- id: dogs
  question: Can I bring a dog?
  contains: lead
