- id: times
  answer: Every half hour.
  retrieved: [timetable, fares]
