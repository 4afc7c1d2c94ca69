# The number check.

# The classic seven for a numeric grader
- name: strict-tolerance
  policy: The bound of a tolerance itself passes.
  file: checks/number.py
  old: distance <= self.relative
  new: distance < self.relative
  caught_by: policy/test_number.py::test_whole_run[tolerance-edge]
- name: signed-tolerance
  policy: A tolerance is a share of the expected value's size, whatever its sign.
  file: checks/number.py
  old: self.value.copy_abs()
  new: self.value
  caught_by: policy/test_number.py::test_whole_run[negative-truth]
- name: absolute-tolerance
  policy: A tolerance is a share of the expected value, and no fixed amount.
  file: checks/number.py
  old: self.value.copy_abs()
  new: '1'
  caught_by: policy/test_number.py::test_whole_run[negative-truth]
- name: answered-denominator
  policy: The pass rate divides by every case, answered or not.
  file: gate/summary.py
  old: cases=len(cases)
  new: cases=sum(case.candidate.answer is not None for case in cases)
  caught_by: policy/test_number.py::test_whole_run[missing-answer]
- name: missing-counts-as-pass
  policy: A case with no answer has not passed.
  file: gate/sides.py
  old: no answer."),), 0,
  new: no answer."),), 1,
  caught_by: policy/test_number.py::test_whole_run[missing-answer]
- name: no-duplicate-guard
  policy: A case that is answered twice is an error.
  file: inputs/answers.py
  old: 'if earlier is not answer:'
  new: 'if False:'
  caught_by: policy/test_number.py::test_whole_run[duplicate-case]
- name: boolean-is-a-number
  policy: A Boolean is no number.
  file: inputs/answers.py
  old: type(value) in (int, Decimal)
  new: isinstance(value, int | Decimal)
  caught_by: policy/test_number.py::test_whole_run[boolean-answer]

# Bounds
- name: expected-text-is-misread
  policy: The expected value may be text that is one number.
  file: checks/number.py
  old: _within_limits(tokens[0].value)
  new: _within_limits(tokens[0].value + 1)
  caught_by: policy/test_number.py::test_bounds[expected with separators]
- name: default-tolerance
  policy: With no bound, the answer's number equals the value.
  file: checks/number.py
  old: if "tolerance" in options else _ZERO
  new: if "tolerance" in options else Decimal(1)
  caught_by: policy/test_number.py::test_bounds[exact by default]
- name: float-arithmetic
  policy: Arithmetic is exact and decimal.
  file: checks/number.py
  old: _OUTWARD.subtract(reading.value, self.value)
  new: Decimal(float(reading.value) - float(self.value))
  caught_by: policy/test_number.py::test_bounds[absolute edge above]
- name: sign-is-ignored
  policy: The sign counts.
  file: checks/number.py
  old: (reading.value, self.value)
  new: (abs(reading.value), abs(self.value))
  caught_by: policy/test_number.py::test_bounds[sign counts]
- name: one-sided-tolerance
  policy: A tolerance reaches equally far either way.
  file: checks/number.py
  old: self.value).copy_abs()
  new: self.value)
  caught_by: policy/test_number.py::test_bounds[too far under]
- name: share-of-the-answer
  policy: The share is of the expected value, and not of the answer.
  file: checks/number.py
  old: <= self.relative
  new: <= abs(reading.value) * self.percent / 100
  caught_by: policy/test_number.py::test_bounds[a share of the expected value, not the answer]
- name: strict-absolute
  policy: The absolute bound itself passes.
  file: checks/number.py
  old: distance <= self.absolute
  new: distance < self.absolute
  caught_by: policy/test_number.py::test_bounds[absolute edge above]
- name: both-bounds
  policy: With both bounds, either is enough.
  file: checks/number.py
  old: self.absolute or distance
  new: self.absolute and distance
  caught_by: 'policy/test_number.py::test_bounds[either bound: the share]'
- name: bare-tolerance-is-accepted
  policy: A tolerance without a percent sign is refused.
  file: checks/number.py
  old: 'if tolerance == 0:'
  new: 'if True:'
  caught_by: policy/test_number.py::test_refused[bare tolerance]
- name: zero-tolerance-is-refused
  policy: A tolerance of 0 needs no percent sign.
  file: checks/number.py
  old: 'if tolerance == 0:'
  new: 'if False:'
  caught_by: policy/test_number.py::test_bounds[a tolerance of 0]

# Reading the number
- name: magnitude-is-ignored
  policy: Numbers are read whole, magnitude included.
  file: text/numbers/amounts.py
  old: EXACT.multiply(value, token.scale)
  new: value
  caught_by: policy/test_number.py::test_auto[magnitude]
- name: percent-is-a-share
  policy: Units are ignored, so 15% is 15.
  file: checks/final_number.py
  old: Reading(token.value, place, span)
  new: Reading(token.value / 100 if "%" in token.text else token.value, place, span)
  caught_by: policy/test_number.py::test_auto[percentage]
- name: no-value-is-zero
  policy: A division by zero has no value, and fails.
  file: text/numbers/amounts.py
  old: 'if not below:'
  new: "if not below:\n        return below\n    if False:"
  caught_by: policy/test_number.py::test_auto[division by zero]
- name: long-exponent-has-a-value
  policy: An exponent of more than three digits has no value.
  file: text/numbers/amounts.py
  old: _MOST_EXPONENT_DIGITS = 3
  new: _MOST_EXPONENT_DIGITS = 4
  caught_by: policy/test_number_edges.py::test_an_exponent_has_three_digits_at_most
- name: json-field-is-ignored
  policy: A JSON field called answer comes first.
  file: checks/final_number.py
  old: return _read_field(field)
  new: pass
  caught_by: policy/test_number.py::test_auto[JSON field]
- name: innermost-json-field
  policy: The outermost such field counts.
  file: checks/final_number.py
  old: '>= best_rank'
  new: <= best_rank
  caught_by: policy/test_number.py::test_auto[outermost JSON field]
- name: marked-result-is-ignored
  policy: Without a field, a marked result counts.
  file: checks/final_number.py
  old: return _read_marked(view) or
  new: return
  caught_by: policy/test_number.py::test_auto[box]
- name: first-marked-result
  policy: The last marked result counts.
  file: checks/final_number.py
  old: reversed(range(len(markers)))
  new: range(len(markers))
  caught_by: policy/test_number.py::test_auto[last box]
- name: first-number
  policy: With no marked result, the last number counts.
  file: checks/final_number.py
  old: -1, "the last number
  new: 0, "the last number
  caught_by: policy/test_number.py::test_auto[last number]
- name: result-ends-on-its-number
  policy: A marked result is the number that it opens with.
  file: checks/final_number.py
  old: opening = _opening_numbers(view.text, start, end)
  new: opening = []
  caught_by: policy/test_number.py::test_auto[label]
- name: result-must-open-on-a-number
  policy: A marked result that opens otherwise is its last number.
  file: checks/final_number.py
  old: 'if opening or closing:'
  new: 'if opening:'
  caught_by: policy/test_number.py::test_auto[label over a sentence]
- name: empty-result-falls-back
  policy: A marked result that holds no number fails.
  file: checks/final_number.py
  old: return Reading(None, cause, view.to_raw(start, end) if shown else None)
  new: return _read_closing(view, True)
  caught_by: policy/test_number.py::test_auto[label with no number]
- name: formula-is-a-number
  policy: A marked result that is only a formula fails.
  file: checks/final_number.py
  old: if is_sum or
  new: if False and
  caught_by: policy/test_number.py::test_auto[a formula]
- name: opening-label-is-a-result
  policy: A label at the very start counts only when a number follows it.
  file: checks/final_number.py
  old: ' or found.start == 0'
  new: ''
  caught_by: policy/test_number.py::test_auto[label that opens the reasoning]
- name: identifier-is-a-number
  policy: The last number is never part of an identifier or a date.
  file: checks/final_number.py
  old: 'elif not (lenient and token.kind == "ordinal" and not token.spelled):'
  new: 'elif False:'
  caught_by: policy/test_number.py::test_auto[identifier]
- name: citation-is-a-number
  policy: A citation marker does not count beside another number.
  file: checks/final_number.py
  old: if not lenient and _is_aside(
  new: if False and _is_aside(
  caught_by: policy/test_number.py::test_auto[citation marker]
- name: lone-hour-is-no-number
  policy: A marker, an ordinal or a whole hour counts when there is no other number.
  file: checks/final_number.py
  old: return _numbers(text, start, end, lenient=True)
  new: return []
  caught_by: policy/test_number.py::test_auto[only an hour]
- name: words-outrank-digits
  policy: In one sentence, digits outrank words.
  file: checks/final_number.py
  old: numbers if is_alternative else digits
  new: numbers
  caught_by: policy/test_number.py::test_auto[digits outrank words in a sentence]
- name: hedge-passes
  policy: Two different results fail.
  file: checks/final_number.py
  old: refuse_hedge=True
  new: refuse_hedge=False
  caught_by: policy/test_number.py::test_auto[or]
- name: range-passes
  policy: A range is two results.
  file: checks/final_number.py
  old: 'if second.closes_range:'
  new: 'if False:'
  caught_by: policy/test_number.py::test_auto[a range]
- name: list-passes
  policy: A list where one result should be fails.
  file: checks/final_number.py
  old: (is_list or
  new: (False or
  caught_by: policy/test_number.py::test_auto[a list]
- name: last-is-auto
  policy: extract set to last reads the last number and nothing else.
  file: checks/number.py
  old: else read_last(
  new: else read_auto(
  caught_by: policy/test_number.py::test_extract[last ignores a box]
- name: text-is-a-json-number
  policy: extract set to none wants a JSON number.
  file: checks/number.py
  old: 'if self.extract == "none":'
  new: 'if False:'
  caught_by: policy/test_number.py::test_whole_run[string-answer]
- name: first-match
  policy: An extract pattern reads its last match.
  file: checks/number.py
  old: ', maxlen=1'
  new: ''
  caught_by: policy/test_number.py::test_extract[pattern reads its last match]
- name: group-is-ignored
  policy: An extract pattern with a group reads its first group.
  file: checks/number.py
  old: last.regs[1:]
  new: last.regs
  caught_by: policy/test_number.py::test_extract[pattern reads its group]
- name: failure-hides-the-place
  policy: A failure says which number was read, and from where.
  file: checks/number.py
  old: ' from {reading.place}'
  new: ''
  caught_by: policy/test_number.py::test_the_failure_says_what_was_read_and_where
