- id: a1
  question: When do you open?
  contains: nine
- id: a2
  question: Where are you?
  contains: Mill Lane
