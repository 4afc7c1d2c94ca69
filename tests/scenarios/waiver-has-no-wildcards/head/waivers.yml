- case: '*'
  code: regression
  reason: The winter route is slower.
  expires: 2999-01-01
