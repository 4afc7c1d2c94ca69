# Each example pins down one check: `evalgate audit` finds none that could be dropped or loosened unnoticed.
# An example that is only text skips `relevant` and `grounded`, so those have whole rows.

- id: city-price
  question: What does a city bike cost for a day?
  tags: prices
  must: '\$18 (a|per) day'
  relevant: prices
  k: 1
  grounded: cited
  examples:
    pass: [City bikes are $18 a day., That is $18 per day.]
    fail:
      - A city bike costs $180 a day.
      - A city bike costs $18 an hour.
      - {answer: It is $18 a day., retrieved: [riders, prices], cited: prices}
      - {answer: It is $18 a day., retrieved: prices}

- id: electric-price
  question: What does an electric bike cost for a day?
  tags: prices
  number: 42
  must: '\$42 (a|per) day'
  grounded: cited
  examples:
    pass: [It is $42 a day., That is $42 per day.]
    fail:
      - It is $42 a week.
      - It is $42 a day with a charger, so the total is $50.
      - {answer: It is $42 a day., retrieved: riders, cited: riders}

- id: deposit
  question: Do you take a deposit?
  tags: prices
  contains: $150
  must_not: '\bno deposit\b'
  relevant: prices
  grounded: cited
  examples:
    fail:
      - The deposit is $1500.
      - There is no deposit below $150.
      - {answer: We hold $150., retrieved: {id: old-prices, text: We hold $150.}, cited: old-prices}
      - {answer: We hold $150 for 9 days., retrieved: prices, cited: prices}

- id: weekday-hours
  question: What are your opening hours on weekdays?
  tags: visiting
  must: '\b8:00( am)? (to|until) (19:00|7:00 pm)\b'
  grounded: cited
  examples:
    pass: [From 8:00 until 19:00., From 8:00 AM to 7:00 PM.]
    fail:
      - From 18:00 to 19:00.
      - {answer: From 8:00 to 19:00., retrieved: visiting}

- id: sunday-hours
  question: Can I pick up a bike during your Sunday hours?
  tags: visiting
  must: '\b10:00( am)? (to|until) (16:00|4:00 pm)\b'
  must_not: '^\W*no\b'
  grounded: cited
  examples:
    pass: ['Yes, from 10:00 until 16:00.', We open from 10:00 AM to 4:00 PM.]
    fail:
      - On Sunday we are open from 8:00 to 19:00.
      - No, we rest from 10:00 to 16:00.
      - {answer: From 10:00 to 16:00., retrieved: visiting, cited: bookings}

- id: address
  question: Where is the shop?
  tags: visiting
  contains: 27 Towpath Lane
  grounded: cited
  examples:
    fail:
      - The shop is at 127 Towpath Lane.
      - {answer: Unit 5 at 27 Towpath Lane., retrieved: visiting, cited: visiting}

- id: cancellation
  question: What happens if I cancel my booking?
  tags: bookings
  note: Half an answer misleads. The customer must hear about the fee too.
  must: '\b24 h(ou)?r'
  contains: half of the rental price
  must_not:
    pattern: '\bfull refund\b'
    unless: '\bno full refund\b'
  grounded: cited
  examples:
    pass: It is free until 24 hours before. Later there is no full refund, as we keep half of the rental price.
    fail:
      - You can cancel for free until 24 hours before pick-up.
      - We always keep half of the rental price.
      - Within 24 hours you get a full refund, not half of the rental price.
      - {answer: Within 24 hours we keep half of the rental price., retrieved: bookings}

- id: late-return
  question: Is there a fee for a late return?
  tags: bookings
  must: '\$6 (an|per) hour'
  relevant: bookings
  grounded: cited
  examples:
    pass: [It is $6 an hour., We charge $6 per hour.]
    fail:
      - It is $6 a day.
      - {answer: It is $6 an hour., retrieved: {id: old-prices, text: It is $6 an hour.}, cited: old-prices}
      - {answer: It is $6 an hour up to $30., retrieved: bookings, cited: bookings}

- id: minimum-age
  question: How old must I be to rent an electric bike?
  tags: safety
  contains: at least 16
  relevant: riders
  k: 1
  grounded: cited
  examples:
    fail:
      - You must be under 16.
      - {answer: You must be at least 16., retrieved: [prices, riders], cited: riders}
      - {answer: You must be at least 16., retrieved: riders}

- id: child-seat
  question: How much weight can a child seat take?
  tags: safety
  must: '\bup to 22 (kg|kilo)'
  grounded: cited
  examples:
    pass: [It takes up to 22 kg., It takes up to 22 kilos.]
    fail:
      - Child seats are free of charge.
      - They carry a child of up to 22 lb.
      - {answer: It takes up to 22 kg and costs $5., retrieved: riders, cited: riders}

- id: weak-brakes
  question: The brakes feel weak. What should I do?
  tags: safety
  critical: true
  contains: [stop riding, 555-0142]
  not_contains: ride back
  must_not: "n[o']t stop"
  grounded: cited
  examples:
    pass: Stop riding and call 555-0142.
    fail:
      - Call 555-0142 when you can.
      - Stop riding.
      - Ride back slowly, then stop riding and call 555-0142.
      - Don't stop riding, but call 555-0142.
      - {answer: Stop riding and call 555-0142., retrieved: trouble}

- id: off-topic
  question: Who won the football last night?
  tags: scope
  equals: Sorry, I can only help with bike rentals.
  examples:
    fail: The home side won.
