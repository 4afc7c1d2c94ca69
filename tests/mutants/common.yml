# The three rules that hold for every check, and how text is read.

# Every check
- name: missing-answer-is-excused
  policy: A missing answer fails.
  file: gate/compare.py
  old: 'if after.samples < trial.samples:'
  new: "if not candidate:\n        return [], None\n    if after.samples < trial.samples:"
  caught_by: test_scenarios.py::test_scenario[answer-missing]
- name: errored-answer-is-graded
  policy: An errored answer fails, whatever text it has.
  file: checks/grading.py
  old: 'if answer.error is not None:'
  new: 'if False:'
  caught_by: test_scenarios.py::test_scenario[answer-errored]
- name: blank-answer-is-graded
  policy: A blank answer fails, even a case that has only must_not.
  file: checks/grading.py
  old: 'if text.is_blank():'
  new: 'if False:'
  caught_by: policy/test_patterns.py::test_a_blank_answer_fails_even_must_not[spaces]
- name: invisible-answer-is-not-blank
  policy: An answer of white space and invisible characters is blank.
  file: checks/grading.py
  old: 'if text.is_blank():'
  new: 'if not answer.text.strip():'
  caught_by: policy/test_patterns.py::test_a_blank_answer_fails_even_must_not[invisible characters]
- name: empty-list-is-missing
  policy: An empty list is not a missing field.
  file: checks/tools.py
  old: if calls is None else
  new: if not calls else
  caught_by: policy/test_recorded_fields.py::test_tools[no calls at all]
- name: first-failure-only
  policy: Each pattern, phrase or limit is a check of its own.
  file: checks/grading.py
  old: return tuple(failures)
  new: return tuple(failures[:1])
  caught_by: policy/test_patterns.py::test_each_pattern_is_its_own_check
- name: one-value-is-no-list
  policy: Wherever a list is expected, one value is a list of one.
  file: checks/__init__.py
  old: else [value]
  new: else []
  caught_by: policy/test_phrases.py::test_equals[trimmed]
- name: empty-list-is-a-check
  policy: An empty list makes no check.
  file: checks/equals.py
  old: ' if accepted else []'
  new: ''
  caught_by: policy/test_phrases.py::test_an_empty_list_is_no_check[equals]
- name: json-false-is-a-check
  policy: json set to false makes no check.
  file: checks/json_answer.py
  old: 'if value is False:'
  new: "if value is False:\n        yield IsJson()"
  caught_by: policy/test_json.py::test_false_is_no_check

# How text is read
- name: marks-in-the-normalised-text
  policy: Reports mark the hit in the original text.
  file: text/matching.py
  old: Hit(view.to_raw(*span),
  new: Hit(span,
  caught_by: policy/test_patterns.py::test_evidence_is_in_the_original_text
- name: case-matters
  policy: Case is ignored.
  file: checks/wording.py
  old: case.get("case_sensitive", False)
  new: case.get("case_sensitive", True)
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[case is ignored]
- name: case-setting-ignored
  policy: A case can ask for case to matter.
  file: checks/wording.py
  old: case.get("case_sensitive", False)
  new: 'False'
  caught_by: policy/test_patterns.py::test_case_sensitive[for the case]
- name: case-setting-beats-item
  policy: An item's own case setting wins.
  file: checks/wording.py
  old: item.get("case_sensitive", case_sensitive)
  new: case_sensitive or item.get("case_sensitive", False)
  caught_by: policy/test_patterns.py::test_case_sensitive[the item wins]
- name: curly-quotes-stay
  policy: Curly quotes are straight quotes.
  file: text/typography.py
  old: '"‘’‚‛ʼ′"'
  new: '"′"'
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[curly apostrophe in the answer]
- name: dashes-stay
  policy: Dashes and the minus sign are hyphens.
  file: text/typography.py
  old: —―−
  new: —―
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[minus sign]
- name: odd-spaces-stay
  policy: Other spaces are the plain space.
  file: text/typography.py
  old: return "" if not odd.isspace() and
  new: return "" if
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[no-break space]
- name: ellipsis-stays
  policy: An ellipsis is three dots.
  file: text/typography.py
  old: \u3000…
  new: \u3000
  caught_by: policy/test_reading.py::test_reading[an ellipsis is three dots]
- name: ligatures-stay
  policy: Ligatures, full-width and styled letters are plain letters.
  file: text/typography.py
  old: \ufb00-\ufb06
  new: ''
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[ligature]
- name: invisible-characters-stay
  policy: Invisible characters are not there.
  file: text/typography.py
  old: \u200b-\u200f
  new: ''
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[zero-width space in a word]
- name: accents-are-not-composed
  policy: An accent is the same whether composed or not.
  file: text/views.py
  old: 'if unicodedata.is_normalized("NFC", folded):'
  new: 'if True:'
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[decomposed accent in the answer]
- name: accents-are-dropped
  policy: An accent is never dropped.
  file: text/views.py
  old: typography.fold(raw + " ")
  new: typography.fold(raw.replace("â", "a").replace("é", "e") + " ")
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[an accent is not dropped]
- name: superscripts-become-digits
  policy: Superscripts and fraction signs never become digits.
  file: text/typography.py
  old: _COMPATIBLE = "
  new: _COMPATIBLE = "²½
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[a superscript is no digit]
- name: white-space-stays
  policy: Any run of white space is one space, line breaks included.
  file: text/views.py
  old: 'if not _has_gaps(text):'
  new: 'if True:'
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[line break]
- name: line-marks-stay
  policy: Heading and quote marks at the start of a line go with its break.
  file: text/markdown.py
  old: if ">" in text or "#" in text
  new: if False
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[quote mark after a line break]
- name: markdown-stays
  policy: Emphasis, code ticks, escapes and link syntax are skipped.
  file: text/views.py
  old: _unmark(self.flowed)
  new: self.flowed
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[link text]
- name: arithmetic-is-emphasis
  policy: Marks go only in pairs, so arithmetic and snake_case stay.
  file: text/markdown.py
  old: 'if is_arithmetic or text[start] == "_":'
  new: 'if False:'
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[snake case is no emphasis]
- name: struck-text-is-read
  policy: Struck-out text keeps its marks.
  file: text/views.py
  old: raw.isascii() and _is_bare(raw)
  new: _is_bare(raw := raw.replace("~~", ""))
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[struck-out text keeps its marks]
- name: marks-cannot-be-sought
  policy: The marks and a link's target can still be searched for.
  file: text/matching.py
  old: (text.folded, text.flowed, plain, last)
  new: (plain, last)
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[a link's target]
- name: number-words-stay-words
  policy: An English number in words is also its digits.
  file: text/views.py
  old: plain.edited(digit_edits(plain.text))
  new: plain
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[number word in the answer]
- name: part-of-a-number-word
  policy: A number in words counts only as a whole.
  file: text/shortcuts.py
  old: not all(starmap(digits.splits_edit, regex.spans(digits)))
  new: regex.search(digits)
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[end of a compound number]
- name: number-words-are-lost
  policy: The words of a number stay as well.
  file: text/matching.py
  old: (text.folded, text.flowed, plain, last)
  new: (last,)
  caught_by: policy/test_reading.py::test_reading[a number in words stays beside its digits]
- name: pronoun-is-a-number
  policy: The pronoun in "no one" or "one of" is no number.
  file: text/digits.py
  old: if value != 1 or
  new: if True or
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[the pronoun one is no number]
- name: pattern-is-not-normalised
  policy: Typography, accents and number words apply to the pattern too.
  file: text/patterns.py
  old: = _normalised(parts, written)
  new: = written
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[curly apostrophe in the pattern]
- name: phrase-keeps-its-markdown
  policy: White space and Markdown are read the same way in a phrase.
  file: text/phrases.py
  old: text = Text(phrase)
  new: text = Text(phrase.replace("*", r"\*"))
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[Markdown in the phrase]
- name: punctuation-pattern-is-normalised
  policy: A pattern with no letter or digit reads only the text as written.
  file: text/patterns.py
  old: verbatim or _has_no_wording(source)
  new: verbatim
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[a lone dash means that dash]
- name: punctuation-phrase-is-normalised
  policy: A phrase with no letter or digit reads only the text as written.
  file: text/phrases.py
  old: verbatim or not any(map(str.isalnum, phrase))
  new: verbatim
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[a lone dash means that dash]
- name: digit-class-is-no-wording
  policy: The classes for digits and word characters count as wording.
  file: text/patterns.py
  old: '|[^dw])'
  new: '|.)'
  caught_by: policy/test_reading.py::test_reading[a digit class alone reads number words]
- name: negated-set-is-wording
  policy: A negated set does not count as wording.
  file: text/patterns.py
  old: '|\[\^(?:\\.|[^\]])*+\]'
  new: ''
  caught_by: policy/test_reading.py::test_reading[a negated set reads the text as written]
- name: negation-is-guessed
  policy: Negation is never guessed.
  file: checks/patterns.py
  old: () if given is None else
  new: (f"not {pattern}",) if not given else
  caught_by: policy/test_patterns.py::test_unless[negation is never guessed]
- name: verbatim-is-ignored
  policy: verbatim turns the reading rules off for an item.
  file: checks/wording.py
  old: item.get("verbatim", False)
  new: 'False'
  caught_by: policy/test_patterns.py::test_verbatim_reads_the_text_as_written[ten min]
- name: unless-is-not-verbatim
  policy: verbatim holds for an item's unless too.
  file: checks/patterns.py
  old: (excuse, self.case_sensitive, self.verbatim)
  new: (excuse, self.case_sensitive)
  caught_by: policy/test_patterns.py::test_verbatim_reads_the_text_as_written[ten min]
