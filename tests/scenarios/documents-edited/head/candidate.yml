- id: times
  answer: Every 45 minutes.
  retrieved: [timetable]
