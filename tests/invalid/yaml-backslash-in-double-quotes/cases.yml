- id: a1
  must: "\d+ am"
