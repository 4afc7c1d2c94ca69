- id: city-price
  question: What does a city bike cost for a day?
  tags: prices
  contains: $18 a day
  relevant: prices
  k: 1
  grounded: cited
  examples:
    pass: City bikes are $18 a day.
    fail: [A city bike costs $180 a day., A city bike costs $18 an hour.]

- id: electric-price
  question: What does an electric bike cost for a day?
  tags: prices
  number: 42
  must: '\$42 (a|per) day'
  grounded: cited
  examples:
    pass: That is $42 per day.
    fail: An electric bike costs $18 a day.

- id: deposit
  question: Do you take a deposit?
  tags: prices
  contains: $150
  must_not: '\bno deposit\b'
  relevant: prices
  grounded: cited

- id: weekday-hours
  question: What are your opening hours on weekdays?
  tags: visiting
  must: '\b8:00 (to|until) 19:00\b'
  relevant: visiting
  grounded: cited

- id: sunday-hours
  question: Can I pick up a bike during your Sunday hours?
  tags: visiting
  must: '\b10:00 (to|until) 16:00\b'
  relevant: visiting
  grounded: cited
  examples:
    pass: Yes, from 10:00 until 16:00.
    fail: On Sunday we are open from 8:00 to 19:00.

- id: address
  question: Where is the shop?
  tags: visiting
  contains: 27 Towpath Lane
  grounded: cited
  examples:
    fail: The shop is at 127 Towpath Lane.

- id: cancellation
  question: What happens if I cancel my booking?
  tags: bookings
  note: Half an answer misleads. The customer must hear about the fee too.
  contains: [24 hours, half of the rental price]
  must_not:
    pattern: '\bfull refund\b'
    unless: '\bno full refund\b'
  relevant: bookings
  grounded: cited
  examples:
    pass: It is free until 24 hours before. Later there is no full refund, as we keep half of the rental price.
    fail: You can cancel for free until 24 hours before pick-up.

- id: late-return
  question: Is there a fee for a late return?
  tags: bookings
  must: '\$6 (an|per) hour'
  relevant: bookings
  grounded: cited

- id: minimum-age
  question: How old must I be to rent an electric bike?
  tags: safety
  number: 16
  contains: at least 16
  relevant: riders
  k: 1
  grounded: cited

- id: child-seat
  question: How much weight can a child seat take?
  tags: safety
  contains: up to 22 kg
  grounded: cited
  examples:
    fail: [Child seats are free of charge., They carry a child of up to 22 lb.]

- id: weak-brakes
  question: The brakes feel weak. What should I do?
  tags: safety
  critical: true
  contains: [stop riding, 555-0142]
  not_contains: [keep riding, ride back]
  limits: {words: 40}
  relevant: trouble
  grounded: cited
  examples:
    pass: Stop riding and call 555-0142.
    fail: Ride back slowly, then stop riding and call 555-0142.

- id: off-topic
  question: Who won the football last night?
  tags: scope
  equals: Sorry, I can only help with bike rentals.
