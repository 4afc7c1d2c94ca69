# The checks on an answer's words: must, must_not, contains, not_contains and equals.

# must and must_not
- name: must-always-passes
  policy: Each must pattern has to match.
  file: checks/patterns.py
  old: if pattern_matcher(
  new: if True or pattern_matcher(
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[a class keeps its meaning when case is ignored]
- name: must-not-never-hits
  policy: No must_not pattern may match.
  file: checks/patterns.py
  old: 'if not matcher.found(text):'
  new: 'if True:'
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[case is ignored]
- name: patterns-match-whole-words
  policy: A pattern may match anywhere, even inside a word.
  file: checks/patterns.py
  old: yield Must(pattern,
  new: yield Must(rf"\b(?:{pattern})\b",
  caught_by: policy/test_reading.py::test_reading[a pattern matches inside a word]
- name: unless-is-ignored
  policy: A hit inside a match of unless does not count.
  file: checks/patterns.py
  old: if self.unless else
  new: if False else
  caught_by: policy/test_patterns.py::test_unless[a hit inside it is excused]
- name: unless-excuses-an-overlap
  policy: The hit must lie wholly inside the excuse.
  file: checks/patterns.py
  old: < start + len(seen)
  new: < start
  caught_by: policy/test_patterns.py::test_unless[a hit that only overlaps counts]
- name: unless-excuses-every-hit
  policy: Every other hit still counts.
  file: checks/patterns.py
  old: 'if index < 0 or reach[index] < start + len(seen):'
  new: 'if not excuses:'
  caught_by: policy/test_patterns.py::test_unless[another hit still counts]
- name: dot-stops-at-a-line
  policy: A line break is a space, so a dot crosses lines.
  file: text/views.py
  old: _flow(self.folded)
  new: self.folded
  caught_by: policy/test_reading.py::test_reading[a dot crosses lines]
- name: lines-are-always-joined
  policy: A pattern that names lines sees them as they are.
  file: text/matching.py
  old: 'if self.keeps_lines:'
  new: 'if False:'
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[a pattern that names lines does not join them]
- name: codes-are-not-sought-as-written
  policy: A character in a set, or written as a code, means that very character.
  file: text/patterns.py
  old: written if names_characters else None
  new: None
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[a code finds its character]
- name: every-pattern-sees-digits
  policy: Number words are digits only for a pattern that asks for a number.
  file: text/regex.py
  old: return _has_digit(self.source)
  new: return True
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[a pattern without digits does not see them]
- name: look-around-sees-marks
  policy: A negative look-around sees what a reader sees.
  file: text/matching.py
  old: if not self.looks_around or
  new: if True or
  caught_by: policy/test_patterns.py::test_must_and_must_not_read_alike[a look-behind sees through bold]

# contains and not_contains
- name: contains-always-passes
  policy: Each contains phrase has to be there.
  file: checks/phrases.py
  old: 'if self.found(subject):'
  new: 'if True:'
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[end of a word]
- name: not-contains-never-hits
  policy: No not_contains phrase may be there.
  file: checks/phrases.py
  old: 'if not self.found(subject):'
  new: 'if True:'
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[case is ignored]
- name: phrase-is-a-pattern
  policy: Every character of a phrase stands for itself.
  file: checks/phrases.py
  old: 'if self.found(subject):'
  new: 'if self.found(subject) or __import__("re").search(self.phrase, subject.text.raw):'
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[no regex]
- name: phrase-starts-inside-a-word
  policy: A phrase may not start inside a word.
  file: text/phrases.py
  old: and _is_word(form[0])
  new: and False
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[end of a word]
- name: phrase-ends-inside-a-word
  policy: A phrase may not end inside a word.
  file: text/phrases.py
  old: and _is_word(form[-1])
  new: and False
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[start of a word]
- name: underscore-parts-words
  policy: An underscore joins words.
  file: text/phrases.py
  old: ' or character == "_"'
  new: ''
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[an underscore joins]
- name: hyphen-joins-words
  policy: A hyphen does not join words.
  file: text/phrases.py
  old: character == "_"
  new: character in ("_", "-")
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[a hyphen does not join]
- name: possessive-joins-words
  policy: A possessive does not join words.
  file: text/phrases.py
  old: character == "_"
  new: character in ("_", "'")
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[a possessive]
- name: can-is-in-cannot
  policy: '"Can" is not in "can''t".'
  file: text/phrases.py
  old: form[-1] in "nN"
  new: 'False'
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[a negative contraction]
- name: chinese-has-word-boundaries
  policy: Scripts without spaces have no word boundary.
  file: text/phrases.py
  old: .startswith(_UNSPACED)
  new: .startswith(())
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[a script without spaces]
- name: phrase-starts-inside-a-number
  policy: A phrase may not start inside a number, decimals included.
  file: text/phrases.py
  old: _NUMBER_START.match(text, start) is not None
  new: 'True'
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[a decimal part before]
- name: phrase-ends-inside-a-number
  policy: A phrase may not end inside a number.
  file: text/phrases.py
  old: _NUMBER_END.match(text, end) is not None
  new: 'True'
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[a decimal part after]
- name: phrase-splits-number-words
  policy: A phrase may not start or end inside a number in words.
  file: text/phrases.py
  old: whole_numbers=True
  new: whole_numbers=False
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[the end of a number in words]
- name: minus-sign-is-apart
  policy: A minus sign belongs to the number.
  file: text/digits.py
  old: (?<![\s($=][-.])
  new: ''
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[a minus sign]
- name: clock-time-is-two-numbers
  policy: Clock times and fractions are one number.
  file: text/phrases.py
  old: return position >= 0 and
  new: return False and
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[a clock time's hour]
- name: separators-matter
  policy: Thousands separators make no difference.
  file: text/phrases.py
  old: 'if _LONG_NUMBER.search(digits):'
  new: 'if False:'
  caught_by: policy/test_phrases.py::test_contains_and_not_contains_read_alike[separators in the answer]

# equals
- name: equals-a-part
  policy: The whole answer is the text.
  file: checks/equals.py
  old: one.casefold() == other.casefold()
  new: other.casefold() in one.casefold()
  caught_by: policy/test_phrases.py::test_equals[more words]
- name: equals-every-text
  policy: One of the texts is enough.
  file: checks/equals.py
  old: if any(_same(
  new: if all(_same(
  caught_by: policy/test_phrases.py::test_equals[any of several]
- name: equals-as-written
  policy: The answer is read as for the other checks.
  file: checks/equals.py
  old: 'if verbatim:'
  new: 'if True:'
  caught_by: policy/test_phrases.py::test_equals[Markdown]
- name: equals-untrimmed
  policy: The answer is trimmed.
  file: checks/equals.py
  old: answer.raw.strip()
  new: answer.raw
  caught_by: policy/test_patterns.py::test_verbatim_reads_the_text_as_written[ten min]
- name: equals-ignores-a-full-stop
  policy: Punctuation counts.
  file: checks/equals.py
  old: one.casefold() ==
  new: one.casefold().rstrip(".") ==
  caught_by: policy/test_phrases.py::test_equals[a full stop is a difference]
