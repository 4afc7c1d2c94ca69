- code: setting-loosened
  check: 'defaults: {"k": 2}'
  reason: The reranker reads two.
  expires: 2999-01-01
