prompts: ['{{q}}']
tests:
  - description: a1
    assert:
      - {type: contains, value: nine}
      - {type: javascript, value: output.length < 80}
      - {type: similar, value: At nine.}
