- id: times
  answer: Every 20 minutes.
  retrieved: [timetable]
