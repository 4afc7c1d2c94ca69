- case: bikes
  code: regression
  check: 'contains: car deck'
  reason: The deck is closed.
  expires: 2999-01-01
