- code: setting-loosened
  check: 'samples: 1'
  reason: The model is deterministic now.
  expires: 2999-01-01
