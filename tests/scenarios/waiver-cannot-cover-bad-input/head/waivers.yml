- case: cats
  code: no-answer
  reason: The winter route is slower.
  expires: 2999-01-01
