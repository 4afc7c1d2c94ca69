# The checks on JSON, and on what was recorded beside the answer.

# json
- name: fence-is-not-json
  policy: The JSON may stand in one code fence.
  file: checks/json_answer.py
  old: _FENCED.fullmatch(text)
  new: None
  caught_by: policy/test_json.py::test_syntax[fenced]
- name: text-around-json
  policy: No text may stand around the JSON.
  file: checks/json_answer.py
  old: _FENCED.fullmatch(
  new: _FENCED.search(
  caught_by: policy/test_json.py::test_syntax[text before the fence]
- name: duplicate-json-key
  policy: A duplicate key fails.
  file: checks/json_values.py
  old: catch_duplicate_keys=True
  new: catch_duplicate_keys=False
  caught_by: policy/test_json.py::test_syntax[a duplicate key]
- name: nan-is-json
  policy: NaN and Infinity fail.
  file: checks/json_values.py
  old: allow_inf_nan=False, catch_duplicate_keys=True, float_mode="decimal"
  new: catch_duplicate_keys=True
  caught_by: policy/test_json.py::test_syntax[NaN]
- name: schema-is-ignored
  policy: The answer must fit the schema.
  file: checks/json_answer.py
  old: yield FitsSchema(schema)
  new: pass
  caught_by: policy/test_json.py::test_schema[lacks a property]
- name: one-draft-only
  policy: A schema may name another draft.
  file: checks/json_schema.py
  old: validator_for(
  new: Draft202012Validator(
  caught_by: policy/test_json.py::test_schema[an older draft]
- name: invalid-schema-is-read
  policy: An invalid schema is refused.
  file: checks/json_answer.py
  old: "        _compiled(schema)\n"
  new: ''
  caught_by: policy/test_json.py::test_refused_schemas[an unknown type]
- name: references-are-read
  policy: A reference may point only inside the schema.
  file: checks/json_schema.py
  old: offline=True
  new: 'retriever=lambda address: {}'
  caught_by: policy/test_json.py::test_no_file_is_read
- name: schema-pattern-ignores-case
  policy: A schema's pattern minds case.
  file: checks/json_schema.py
  old: compile_pattern(source, True)
  new: compile_pattern(source, False)
  caught_by: policy/test_json.py::test_schema[a pattern minds case]
- name: schema-pattern-fails-quietly
  policy: A schema's pattern that runs past the time limit gives no verdict.
  file: checks/json_schema.py
  old: raise self._errors.pop()
  new: pass
  caught_by: policy/test_json.py::test_a_pattern_that_runs_away_gives_no_verdict[schema0]
- name: property-patterns-look-around
  policy: patternProperties allows no look-around.
  file: checks/json_schema.py
  old: .RegexOptions()
  new: .FancyRegexOptions()
  caught_by: policy/test_field_edges.py::test_pattern_properties_allow_no_look_around
- name: no-bracket-index
  policy: A path may give a list index in brackets.
  file: checks/json_answer.py
  old: r".\1"
  new: r"\1"
  caught_by: policy/test_json.py::test_fields[a list index in brackets]
- name: numbers-by-spelling
  policy: Numbers compare by value.
  file: checks/json_values.py
  old: _number(Decimal(str(value)))
  new: str(value)
  caught_by: policy/test_json.py::test_fields[numbers by value]
- name: key-order-matters
  policy: Keys may come in any order.
  file: checks/json_values.py
  old: members = sorted(
  new: members = list(
  caught_by: policy/test_json.py::test_fields[keys in any order]
- name: true-is-one
  policy: A field's type must be the same.
  file: checks/json_values.py
  old: _number(Decimal(str(value)))
  new: '"true" if value == 1 else _number(Decimal(str(value)))'
  caught_by: policy/test_json.py::test_fields[true is not 1]
- name: field-ignores-case
  policy: A field's case must be the same.
  file: checks/json_answer.py
  old: canonical(found))
  new: canonical(found).lower())
  caught_by: policy/test_json.py::test_fields[text exactly]
- name: missing-is-null
  policy: A missing field is not null.
  file: checks/json_answer.py
  old: 'if found is MISSING:'
  new: 'if (found := None if found is MISSING else found) is MISSING:'
  caught_by: policy/test_json.py::test_fields[missing is not null]

# tools
- name: no-tool-calls-is-none
  policy: The row needs tool_calls.
  file: checks/tools.py
  old: = subject.answer.tool_calls
  new: = subject.answer.tool_calls or ()
  caught_by: policy/test_field_edges.py::test_a_missing_field_fails[not_called]
- name: other-calls-are-forbidden
  policy: Each call under called was made, and others are allowed.
  file: checks/tools.py
  old: "any(map(self.call.matches, calls)):\n            return None"
  new: "all(map(self.call.matches, calls)):\n            return None"
  caught_by: policy/test_recorded_fields.py::test_tools[called]
- name: forbidden-call-passes
  policy: No call under not_called was made.
  file: checks/tools.py
  old: return f"Calls {quote(self.call)}, which is forbidden."
  new: return None
  caught_by: policy/test_recorded_fields.py::test_tools[a forbidden call]
- name: tool-names-ignore-case
  policy: Names must be exact.
  file: checks/tools.py
  old: call.name == self.name
  new: call.name.lower() == self.name.lower()
  caught_by: policy/test_recorded_fields.py::test_tools[names exactly]
- name: arguments-are-ignored
  policy: The arguments that are named must agree.
  file: checks/tools.py
  old: (self.arguments is None or
  new: (True or
  caught_by: policy/test_recorded_fields.py::test_tools[another value]
- name: every-argument-is-compared
  policy: Only the arguments that are named are compared, at any depth.
  file: checks/tools.py
  old: _agrees(value, given[key])
  new: canonical(value) == canonical(given[key])
  caught_by: policy/test_recorded_fields.py::test_tools[some keys of an object]
- name: lists-are-compared-whole
  policy: That holds inside a list too.
  file: checks/tools.py
  old: isinstance(wanted, list)
  new: 'False'
  caught_by: checks/test_lists_and_scripts.py::test_only_named_arguments_are_compared_inside_a_list_too
- name: unrecorded-arguments-pass
  policy: A call with no recorded arguments fails a not_called that names some.
  file: checks/tools.py
  old: not isinstance(call.arguments, dict)
  new: 'False'
  caught_by: policy/test_recorded_fields.py::test_tools[forbidden arguments that were not recorded]
- name: order-is-ignored
  policy: ordered wants the calls in their order.
  file: checks/tools.py
  old: yield Ordered(called)
  new: pass
  caught_by: policy/test_recorded_fields.py::test_tools[out of order]
- name: own-order-is-reversed
  policy: ordered may be a list of its own.
  file: checks/tools.py
  old: Ordered(_calls(ordered))
  new: Ordered(_calls(ordered)[::-1])
  caught_by: policy/test_recorded_fields.py::test_tools[an order of its own]
- name: no-calls-between
  policy: Other calls may come between.
  file: checks/tools.py
  old: any(map(wanted.matches, remaining))
  new: wanted.matches(next(remaining))
  caught_by: policy/test_recorded_fields.py::test_tools[in order, others between]
- name: one-call-counts-twice
  policy: A call that is listed twice must be made twice.
  file: checks/tools.py
  old: = iter(calls)
  new: = calls
  caught_by: policy/test_recorded_fields.py::test_tools[twice in an order needs two calls]

# limits and scores
- name: strict-limit
  policy: A measure passes at its limit.
  file: checks/limits.py
  old: amount <= self.most
  new: amount < self.most
  caught_by: policy/test_recorded_fields.py::test_limits_and_scores[at the limit]
- name: limit-rounds-down
  policy: A measure over its limit fails.
  file: checks/limits.py
  old: amount <= self.most
  new: int(amount) <= self.most
  caught_by: policy/test_recorded_fields.py::test_limits_and_scores[over the limit]
- name: marks-are-words
  policy: A word has a letter or a digit.
  file: checks/limits.py
  old: any(map(str.isalnum, word))
  new: '1'
  caught_by: policy/test_recorded_fields.py::test_limits_and_scores[marks are no words]
- name: chinese-is-one-word
  policy: A Chinese or Japanese character is a word.
  file: checks/limits.py
  old: 'if not text.isascii():'
  new: 'if False:'
  caught_by: checks/test_lists_and_scripts.py::test_a_chinese_or_japanese_character_is_a_word
- name: strict-minimum
  policy: A score passes at its minimum.
  file: checks/scores.py
  old: score < self.least
  new: score <= self.least
  caught_by: policy/test_recorded_fields.py::test_limits_and_scores[at the minimum]
- name: strict-maximum
  policy: A score passes at its maximum.
  file: checks/scores.py
  old: score > self.most
  new: score >= self.most
  caught_by: policy/test_recorded_fields.py::test_limits_and_scores[at the maximum]
- name: lone-bound-is-ignored
  policy: One bound is enough.
  file: checks/scores.py
  old: self.least is not None and score
  new: None not in (self.least, self.most) and score
  caught_by: policy/test_recorded_fields.py::test_limits_and_scores[below the minimum]
- name: missing-score-is-zero
  policy: A score that the row lacks fails.
  file: checks/scores.py
  old: .get(self.name)
  new: .get(self.name, 0)
  caught_by: policy/test_recorded_fields.py::test_limits_and_scores[another score]

# relevant
- name: no-ranking-passes
  policy: The row needs retrieved.
  file: checks/relevant.py
  old: 'if retrieved is None:'
  new: "if retrieved is None:\n            return None\n        if False:"
  caught_by: policy/test_field_edges.py::test_a_missing_field_fails[relevant]
- name: any-by-default
  policy: All the documents are needed.
  file: checks/relevant.py
  old: case.get("require") != "any"
  new: case.get("require") == "all"
  caught_by: policy/test_recorded_fields.py::test_relevant[all by default]
- name: any-is-all
  policy: With require set to any, one is enough.
  file: checks/relevant.py
  old: case.get("require") != "any"
  new: 'True'
  caught_by: policy/test_recorded_fields.py::test_relevant[any]
- name: k-is-ignored
  policy: The documents must be in the top k.
  file: checks/relevant.py
  old: '[: self.k]'
  new: ''
  caught_by: policy/test_recorded_fields.py::test_relevant[past rank k]
- name: default-k
  policy: Without k, the whole ranking counts.
  file: checks/relevant.py
  old: '[: self.k]'
  new: '[: self.k or 3]'
  caught_by: policy/test_recorded_fields.py::test_relevant[anywhere by default]
- name: grade-zero-is-relevant
  policy: A grade of 0 or less is not relevant.
  file: checks/relevant.py
  old: if grade > 0
  new: if grade >= 0
  caught_by: policy/test_recorded_fields.py::test_relevant[a grade of 0 is not needed]
- name: repeats-take-ranks
  policy: A document that is retrieved several times takes one rank.
  file: checks/relevant.py
  old: tuple(dict.fromkeys(retrieved))
  new: retrieved
  caught_by: policy/test_recorded_fields.py::test_relevant[a repeated document takes one rank]

# Figures that never decide
- name: samples-are-summed
  policy: Retrieval figures average a case's samples first.
  file: checks/retrieval.py
  old: 1 / len(samples)
  new: '1'
  caught_by: checks/test_retrieval.py::test_queries_without_a_ranking_score_zero_and_samples_are_averaged
- name: unranked-queries-are-left-out
  policy: A missing, errored or unranked answer scores 0.
  file: checks/retrieval.py
  old: total / queries
  new: total / (queries - len(never_retrieved))
  caught_by: checks/test_retrieval.py::test_queries_without_a_ranking_score_zero_and_samples_are_averaged
- name: recall-of-the-retrieved
  policy: Recall is a share of all the relevant documents.
  file: checks/retrieval.py
  old: len(top) / len(ideal)
  new: len(top) / max(len(hits), 1)
  caught_by: checks/test_retrieval.py::test_one_query_worked_by_hand
- name: precision-of-the-retrieved
  policy: Precision divides by K, even when fewer were retrieved.
  file: checks/retrieval.py
  old: len(top) / k
  new: len(top) / (top[-1][0] if top else k)
  caught_by: checks/test_retrieval.py::test_one_query_worked_by_hand
- name: ndcg-ignores-grades
  policy: nDCG weighs each document by its grade.
  file: checks/retrieval.py
  old: float(grade / best)
  new: '1'
  caught_by: checks/test_retrieval.py::test_one_query_worked_by_hand
- name: mrr-of-the-last
  policy: MRR goes by the first relevant document.
  file: checks/retrieval.py
  old: hits[0][0]
  new: hits[-1][0]
  caught_by: checks/test_retrieval.py::test_one_query_worked_by_hand
- name: map-of-the-retrieved
  policy: MAP averages over all the relevant documents.
  file: checks/retrieval.py
  old: 1)) / len(ideal)
  new: 1)) / max(len(hits), 1)
  caught_by: checks/test_retrieval.py::test_one_query_worked_by_hand
- name: never-retrieved-is-not-listed
  policy: A case is listed when no sample retrieved a relevant document.
  file: checks/retrieval.py
  old: 'if not found:'
  new: 'if not samples:'
  caught_by: checks/test_retrieval.py::test_queries_without_a_ranking_score_zero_and_samples_are_averaged
- name: answer-is-always-blamed
  policy: The report names the stage of retrieval that broke.
  file: checks/retrieval.py
  old: if lost and
  new: if False and
  caught_by: checks/test_retrieval.py::test_which_stage_broke[dropped]
- name: citations-are-not-followed
  policy: Without relevant, the diagnosis follows what the baseline cited.
  file: checks/retrieval.py
  old: else set(cited)
  new: else set()
  caught_by: checks/test_retrieval.py::test_which_stage_broke[by citation]
- name: last-reference-only
  policy: Overlap is the best over the references.
  file: checks/overlap.py
  old: max(token_f1,
  new: max(0,
  caught_by: policy/test_field_edges.py::test_overlap_is_the_best_over_the_references
- name: overlap-minds-case
  policy: Overlap compares letters and digits, ignoring case.
  file: checks/overlap.py
  old: .casefold()
  new: ''
  caught_by: checks/test_retrieval.py::test_overlap[case, marks and punctuation aside]
- name: overlap-decides
  policy: Overlap never decides.
  file: gate/sides.py
  old: Side(passes == samples,
  new: Side(passes == samples and not trial.case.references,
  caught_by: gate/test_case_results.py::test_a_reference_is_shown_and_never_decides

# rubric
- name: judge-is-ignored
  policy: A rubric passes only when the judge says so.
  file: checks/rubric.py
  old: 'if ruling.passed:'
  new: 'if True:'
  caught_by: policy/test_rubric.py::test_the_ruling_decides
