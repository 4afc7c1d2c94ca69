- id: times
  answer: Every 20 minutes from pier 2.
  retrieved: [timetable]
