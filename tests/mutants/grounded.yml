# The grounded check.

# Citations
- name: no-ranking-is-grounded
  policy: The row needs retrieved.
  file: checks/grounded.py
  old: "retrieved = subject.answer.retrieved\n"
  new: "retrieved = subject.answer.retrieved or ()\n"
  caught_by: policy/test_grounded.py::test_citations[no retrieved field]
- name: prose-is-checked
  policy: A sentence with no figure in it passes.
  file: checks/grounded.py
  old: 'if not (bad or claims or uncited):'
  new: 'if not (bad or claims or uncited) and any(subject.text.raw in each.text for each in sources.values()):'
  caught_by: policy/test_grounded.py::test_support[nothing to check]
- name: sums-are-done
  policy: A correct total that no document states fails.
  file: checks/grounding/document.py
  old: 'amounts[index] <= high:'
  new: 'amounts[index] <= high or sum(amounts) == (low + high) / 2:'
  caught_by: policy/test_grounded.py::test_support[a sum]
- name: any-citation-will-do
  policy: Every cited document was retrieved.
  file: checks/grounded.py
  old: (bad or claims or uncited)
  new: (claims or uncited)
  caught_by: policy/test_grounded.py::test_citations[cited but not retrieved]
- name: markers-cite-nothing
  policy: A marker that names a document cites it.
  file: checks/grounded.py
  old: = _markers(subject)
  new: = []
  caught_by: policy/test_grounded.py::test_citations[a marker cites]
- name: citation-is-optional
  policy: With cited, there is at least one citation.
  file: checks/grounded.py
  old: value == "cited"
  new: 'False'
  caught_by: policy/test_grounded.py::test_citations[cited demands a citation]
- name: uncited-documents-support
  policy: A figure must be in a cited document.
  file: checks/grounded.py
  old: good or retrieved
  new: retrieved
  caught_by: policy/test_grounded.py::test_citations[retrieved but not cited]
- name: retrieved-documents-do-not-support
  policy: Where nothing is cited, a retrieved document will do.
  file: checks/grounded.py
  old: good or retrieved
  new: good
  caught_by: 'policy/test_grounded.py::test_citations[nothing cited: any retrieved document]'
- name: question-does-not-support
  policy: A figure may come from the question.
  file: checks/grounding/claims.py
  old: if missing and subject.question
  new: if False
  caught_by: policy/test_grounded.py::test_citations[the question]
- name: empty-document-supports
  policy: A document whose text is empty or unknown supports nothing.
  file: checks/grounded.py
  old: read_document(subject.document(name) or "")
  new: read_document((subject.document(name) or "").strip() or subject.text.raw)
  caught_by: policy/test_grounded.py::test_citations[an empty document]
- name: link-targets-are-unread
  policy: Link targets are addresses.
  file: checks/grounding/claims.py
  old: link_addresses(subject.text)
  new: '[]'
  caught_by: policy/test_grounded.py::test_support[a link's target]

# Figures
- name: part-of-a-figure
  policy: Figures are compared whole.
  file: checks/grounding/document.py
  old: 'if token.parts:'
  new: "if token.text in self.text:\n            return True\n        if token.parts:"
  caught_by: policy/test_grounded.py::test_support[part of a number]
- name: figures-by-spelling
  policy: Figures are compared by value, however they are spelled.
  file: checks/grounding/facts.py
  old: yield "number", value
  new: pass
  caught_by: policy/test_grounded.py::test_support[separators]
- name: units-mind-case
  policy: Case makes no difference to a unit.
  file: text/numbers/amounts.py
  old: unit.lower()]
  new: '"metre" if unit == "Mb" else unit.lower()]'
  caught_by: policy/test_grounding_edges.py::test_support[case makes no difference]
- name: no-conversion
  policy: An amount may be given in any unit of its kind.
  file: checks/grounding/facts.py
  old: EXACT.fma(value, measure.size, measure.zero)
  new: value
  caught_by: policy/test_grounded.py::test_support[exact conversion]
- name: period-is-ignored
  policy: An amount is for the same period, where both name one.
  file: checks/grounding/facts.py
  old: period[1].lower() if period else ""
  new: '""'
  caught_by: policy/test_grounded.py::test_support[another period]
- name: range-shares-no-unit
  policy: A range shares its unit.
  file: text/numbers/ranges.py
  old: first.unit = second.unit
  new: pass
  caught_by: policy/test_grounded.py::test_support[a range shares no other unit]
- name: bare-number-has-no-unit
  policy: A number with neither unit nor noun matches that figure in any unit.
  file: checks/grounding/facts.py
  old: "yield \"bare\", value\n    elif nouns"
  new: "pass\n    elif nouns"
  caught_by: policy/test_grounded.py::test_support[the document has no unit]
- name: amount-is-a-count
  policy: A count needs a count.
  file: checks/grounding/facts.py
  old: (value, noun)), ("bare", value))
  new: (value, noun)), ("number", value))
  caught_by: policy/test_grounded.py::test_support[an amount is no count]
- name: any-count-will-do
  policy: If the document counts the same thing, it needs that count.
  file: checks/grounding/document.py
  old: ' and ("counted", noun) not in stated'
  new: ''
  caught_by: policy/test_grounded.py::test_support[a count of something else]
- name: conversion-must-be-exact
  policy: A conversion may be rounded to the digits shown.
  file: checks/grounding/document.py
  old: (rough or other not in measures)
  new: rough
  caught_by: policy/test_grounded.py::test_support[rounded conversion]
- name: about-must-be-exact
  policy: A figure after "about" and the like may be rounded.
  file: checks/grounding/document.py
  old: 'if not rough and not token.unit:'
  new: 'if not token.unit:'
  caught_by: policy/test_grounded.py::test_support[rounded and said to be]
- name: direction-is-ignored
  policy: Rounding goes in the direction stated.
  file: checks/grounding/document.py
  old: value if side == "above" else low
  new: low
  caught_by: policy/test_grounded.py::test_support[rounded the wrong way]
- name: rounding-has-no-bound
  policy: Rounding may move a figure by 5% at most.
  file: checks/grounding/document.py
  old: Decimal("0.05")
  new: Decimal("0.06")
  caught_by: policy/test_grounding_edges.py::test_support[rounded by just over 5%]
- name: twelve-hour-clock
  policy: Times are compared on a 24-hour clock.
  file: text/numbers/moments.py
  old: '{hour % 12 + 12:02}'
  new: '{hour % 12:02}'
  caught_by: policy/test_grounded.py::test_support[am for pm]
- name: bare-time-is-morning
  policy: A time with no am or pm may be either.
  file: text/numbers/moments.py
  old: "return clock_forms(hour, rest)\n"
  new: "return clock_forms(hour, rest)[:1]\n"
  caught_by: policy/test_grounded.py::test_support[no am or pm]
- name: date-must-be-whole
  policy: A date may leave out parts.
  file: checks/grounding/facts.py
  old: ', ("date", f"-{month}-{day}")'
  new: ','
  caught_by: policy/test_grounded.py::test_support[less of a date]
- name: year-must-be-beside-it
  policy: A date may take its year from elsewhere in the document.
  file: checks/grounding/document.py
  old: return bool(year) and
  new: return False and
  caught_by: policy/test_grounded.py::test_support[a year given apart]
- name: address-must-be-whole
  policy: An address may be shortened to its site or folder.
  file: checks/grounding/facts.py
  old: 'form[: cut.start()]'
  new: form
  caught_by: policy/test_grounded.py::test_support[a site of a page]

# Weekly hours
- name: days-are-ignored
  policy: Hours must be given for days that have them.
  file: checks/grounding/claims.py
  old: list(_wrong_hours(view, tokens, sources))
  new: '[]'
  caught_by: policy/test_grounded.py::test_support[hours on another day]
- name: exceptions-are-ignored
  policy: An answer may single out the days with other hours.
  file: checks/grounding/claims.py
  old: wrong.difference(*singled_out)
  new: wrong
  caught_by: policy/test_grounded.py::test_support[hours with an exception]
- name: weekdays-are-exact
  policy: '"Weekdays" and "weekends" need one such day.'
  file: checks/grounding/claims.py
  old: if entry.loose else
  new: if False else
  caught_by: policy/test_grounding_edges.py::test_hours[weekends need one such day]
- name: days-a-week-are-not-counted
  policy: '"Six days a week" needs six days named.'
  file: checks/grounding/claims.py
  old: len(document.days) == token.value
  new: document.days
  caught_by: policy/test_grounded.py::test_support[too many days a week]

# What is no figure
- name: answers-list-numbers-are-figures
  policy: An answer's list numbers, steps and markers are no figures.
  file: checks/grounding/claims.py
  old: numbering(subject.text),
  new: (),
  caught_by: policy/test_grounded.py::test_support[list numbers]
- name: documents-list-numbers-are-figures
  policy: Nor are a document's.
  file: checks/grounding/document.py
  old: covered_by(numbering(text))
  new: covered_by(())
  caught_by: policy/test_grounded.py::test_support[a document's list numbers]
- name: one-is-a-figure
  policy: '"One" is no figure.'
  file: checks/grounding/claims.py
  old: token.value == 1 or
  new: token.value != 1 and
  caught_by: policy/test_grounded.py::test_support[one]
- name: ordinal-word-is-a-figure
  policy: An ordinal in words is no figure.
  file: checks/grounding/claims.py
  old: return token.spelled
  new: return False
  caught_by: policy/test_grounded.py::test_support[an ordinal in words]
- name: scale-is-a-figure
  policy: The scale of a rating is no figure.
  file: checks/grounding/claims.py
  old: in _RATING_SCALES
  new: in ()
  caught_by: policy/test_grounded.py::test_support[a rating's scale]
- name: ten-is-a-large-count
  policy: A count up to ten in words, of something that no document counts, is no figure.
  file: checks/grounding/claims.py
  old: <= _SMALL_COUNT
  new: < _SMALL_COUNT
  caught_by: policy/test_grounding_edges.py::test_support[ten in words]

# Failures
- name: no-nearest
  policy: A failure quotes the nearest thing that the documents say.
  file: checks/grounded.py
  old: nearest(claim, sources)
  new: None
  caught_by: policy/test_grounded.py::test_message[the nearest amount]
- name: each-mention-counts
  policy: Each distinct unsupported item counts once.
  file: checks/grounded.py
  old: + len(distinct)
  new: + len(claims)
  caught_by: policy/test_grounded.py::test_faults_are_distinct_items_and_spans_mark_each_mention
