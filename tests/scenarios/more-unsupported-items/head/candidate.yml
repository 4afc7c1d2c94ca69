- id: times
  answer: Every 20 minutes from pier 7.
  retrieved: [timetable]
