rules:
  unpinned-uses:
    config:
      policies:
        # The examples name tags, which stay readable and current. This project's own workflows pin commits.
        OWNER/evalgate: ref-pin
        actions/*: ref-pin
        "*": hash-pin
