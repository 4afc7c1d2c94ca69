- case: crossing
  code: regression
  check: 'must: \b40 minutes\b'
  reason: The winter route is slower.
  expires: 2020-01-01
