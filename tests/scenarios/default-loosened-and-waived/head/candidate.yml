- id: times
  answer: Every half hour.
  retrieved: [fares, timetable]
