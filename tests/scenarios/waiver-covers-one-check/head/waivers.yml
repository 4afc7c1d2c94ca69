- case: crossing
  code: regression
  check: 'must: \b40 minutes\b'
  reason: The winter route is slower.
  expires: 2999-01-01
