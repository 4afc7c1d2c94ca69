# How the gate compares answers, and what it refuses.

# One sample
- name: break-is-excused
  policy: A check that passed and now fails blocks.
  file: gate/compare.py
  old: before.never(rule) and after.always(rule)
  new: 'False'
  caught_by: test_scenarios.py::test_scenario[check-breaks]
- name: failing-case-excuses-all
  policy: A break blocks even in a case that was already failing.
  file: gate/compare.py
  old: broke = before.never(rule)
  new: broke = not before.counts
  caught_by: test_scenarios.py::test_scenario[check-breaks-in-failing-case]
- name: fixes-offset-breaks
  policy: Fixes never offset breaks.
  file: gate/compare.py
  old: broke = before.never(rule)
  new: broke = len(after.counts) > len(before.counts) and before.never(rule)
  caught_by: test_scenarios.py::test_scenario[fix-does-not-offset-break]
- name: checks-by-position
  policy: A check is known by its content, never its position.
  file: gate/case_changes.py
  old: '{check.rule: check for check in each.checks}'
  new: '{f"{at}": check for at, check in enumerate(each.checks)}'
  caught_by: test_scenarios.py::test_scenario[check-edited-and-fails]
- name: more-unsupported-items-pass
  policy: A failing grounding check blocks when it has more unsupported items.
  file: gate/compare.py
  old: 'if now > was:'
  new: 'if False:'
  caught_by: test_scenarios.py::test_scenario[more-unsupported-items]
- name: as-many-unsupported-items-block
  policy: It does not block with as many as before.
  file: gate/compare.py
  old: 'if now > was:'
  new: 'if now >= was:'
  caught_by: test_scenarios.py::test_scenario[as-many-unsupported-items]
- name: uncheckable-grounding-passes
  policy: It blocks when it can no longer be checked.
  file: gate/compare.py
  old: not _has_sources(trial.candidate)
  new: 'False'
  caught_by: test_scenarios.py::test_scenario[grounding-no-longer-checkable]
- name: known-failure-blocks
  policy: A check that fails on both sides is a known failure, and does not block.
  file: gate/compare.py
  old: before.never(rule) and after.always(rule)
  new: after.always(rule)
  caught_by: test_scenarios.py::test_scenario[known-failure]
- name: critical-is-excused
  policy: A critical case must pass, whatever the baseline did.
  file: gate/compare.py
  old: if trial.critical else set(
  new: if False else set(
  caught_by: test_scenarios.py::test_scenario[critical-has-no-excuse]
- name: critical-needs-most-samples
  policy: A critical case must pass in every sample.
  file: gate/compare.py
  old: failing > 0 if trial.critical else
  new: ''
  caught_by: gate/test_samples.py::test_a_critical_case_passes_in_every_sample
- name: empty-answer-is-excused
  policy: An empty or errored candidate answer blocks.
  file: gate/compare.py
  old: 'if after.unanswered == after.samples:'
  new: 'if False:'
  caught_by: test_scenarios.py::test_scenario[answer-errored]
- name: new-case-is-excused
  policy: A new case must pass.
  file: gate/terms.py
  old: 'for case_id, case in self.suite.head.cases.items():'
  new: "for case_id, case in self.suite.head.cases.items():\n            if case_id in changes and changes[case_id].old is None:\n                continue"
  caught_by: test_scenarios.py::test_scenario[new-case-fails]
- name: reworded-question-is-excused
  policy: A case whose question was reworded must pass.
  file: gate/terms.py
  old: no_excuse = _REWORDED
  new: pass
  caught_by: test_scenarios.py::test_scenario[reworded-question-fails]
- name: empty-baseline-excuses
  policy: A missing, empty or errored baseline answer excuses nothing.
  file: gate/compare.py
  old: before.unanswered == before.samples
  new: 'False'
  caught_by: test_scenarios.py::test_scenario[baseline-answer-errored]
- name: missing-field-is-skipped
  policy: A check whose field the answer lacks fails, and is never skipped.
  file: checks/grading.py
  old: "for check in checks:\n"
  new: "for check in (check for check in checks if check.can_rehearse(answer)):\n"
  caught_by: test_scenarios.py::test_scenario[answer-lacks-field]

# Exit status 2
- name: duplicate-id
  policy: A duplicate id gives no verdict.
  file: inputs/cases.py
  old: 'if case_id in cases:'
  new: 'if False:'
  caught_by: test_scenarios.py::test_scenario[duplicate-id]
- name: duplicate-sample
  policy: A duplicate sample gives no verdict.
  file: inputs/answers.py
  old: 'if earlier is not answer:'
  new: 'if False:'
  caught_by: test_scenarios.py::test_scenario[duplicate-sample]
- name: unknown-id
  policy: An answer for no case gives no verdict.
  file: inputs/snapshot.py
  old: 'for case_id in unknown:'
  new: 'for case_id in ():'
  caught_by: test_scenarios.py::test_scenario[unknown-id]
- name: empty-suite-is-unexplained
  policy: An empty suite gives no verdict, and the error says why.
  file: inputs/snapshot.py
  old: The suite has no cases.
  new: The suite is invalid.
  caught_by: test_scenarios.py::test_scenario[empty-suite]
- name: case-without-checks
  policy: A case with no checks gives no verdict.
  file: inputs/cases.py
  old: 'if is_whole and not checks:'
  new: 'if False:'
  caught_by: test_scenarios.py::test_scenario[case-without-checks]
- name: duplicate-key
  policy: A duplicate key gives no verdict.
  file: inputs/syntax/yaml.py
  old: 'if key in lines:'
  new: 'if False:'
  caught_by: test_scenarios.py::test_scenario[duplicate-key]
- name: invalid-pattern
  policy: An invalid pattern is refused.
  file: text/regex.py
  old: pattern = compile_pattern(source)
  new: return
  caught_by: policy/test_patterns.py::test_refused_patterns[must-invalid]
- name: empty-pattern
  policy: A pattern that matches the empty string is refused.
  file: text/regex.py
  old: if bounded(source, lambda
  new: if False and bounded(source, lambda
  caught_by: test_scenarios.py::test_scenario[pattern-matches-nothing]
- name: backspace-pattern
  policy: A pattern that holds a backspace is refused.
  file: text/regex.py
  old: 'if "\b" in source:'
  new: 'if False:'
  caught_by: test_scenarios.py::test_scenario[pattern-with-backspace]
- name: runaway-pattern-is-no-match
  policy: A pattern that runs past its time limit gives no verdict.
  file: text/regex.py
  old: 'except timer.OutOfTime:'
  new: "except timer.OutOfTime:\n        return []"
  caught_by: text/test_regex.py::test_a_runaway_names_its_case_and_pattern
- name: same-path
  policy: One file as both baseline and candidate gives no verdict.
  file: inputs/snapshot.py
  old: chain(_same_file(tree, config),
  new: chain((),
  caught_by: test_scenarios.py::test_scenario[same-path]
- name: equal-content-is-not-noted
  policy: Equal answers in two files are fine, and are noted.
  file: gate/decision.py
  old: if all(same_answers(
  new: if not all(same_answers(
  caught_by: test_scenarios.py::test_scenario[equal-content]
