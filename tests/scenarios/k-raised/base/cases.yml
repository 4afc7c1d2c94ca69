- id: times
  question: When do boats leave?
  relevant: timetable
  k: 1
