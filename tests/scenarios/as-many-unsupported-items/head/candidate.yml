- id: times
  answer: From pier 2, every 20 minutes.
  retrieved: [timetable]
