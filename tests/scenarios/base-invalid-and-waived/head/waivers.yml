- code: base-invalid
  reason: Repairs a typo.
  expires: 2999-01-01
