- id: times
  answer: Every 30 minutes.
  retrieved: [timetable]
