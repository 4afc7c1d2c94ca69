# Repeated samples, rates and intervals.

# What blocks
- name: flip-is-weighed
  policy: A check that passed in every sample and now fails in every sample blocks.
  file: gate/compare.py
  old: broke = before
  new: broke = after.samples == 1 and before
  caught_by: gate/test_samples.py::test_rule[all-to-none]
- name: one-bad-sample-blocks
  policy: A smaller drop is no such flip.
  file: gate/compare.py
  old: before.never(rule) and after.always(rule)
  new: before.never(rule)
  caught_by: gate/test_samples.py::test_rule[five-to-two]
- name: case-drop-passes
  policy: A case blocks when its adjusted Fisher p is at most 0.025.
  file: gate/hearing.py
  old: case_drops(hearing.tallies)
  new: '{}'
  caught_by: gate/test_samples.py::test_rule[five-to-one]
- name: threshold-is-strict
  policy: A p-value of exactly 0.025 blocks.
  file: gate/sampling.py
  old: SIGNIFICANCE + ROUNDING
  new: SIGNIFICANCE - ROUNDING
  caught_by: gate/test_sampling.py::test_a_p_value_on_the_threshold_blocks
- name: threshold-is-doubled
  policy: A p-value over 0.025 does not.
  file: gate/sampling.py
  old: SIGNIFICANCE = 0.025
  new: SIGNIFICANCE = 0.05
  caught_by: gate/test_samples.py::test_rule[five-small-drops]
- name: no-adjustment
  policy: The p-value is adjusted for the other cases that vary.
  file: gate/sampling.py
  old: _chance_anywhere(_fisher(tally), shuffles)
  new: _fisher(tally)
  caught_by: gate/test_sampling.py::test_flaky_neighbours_explain_a_drop
- name: stable-cases-cost
  policy: Cases that never vary cost nothing.
  file: gate/sampling.py
  old: shuffle.chance_of_p(p))
  new: p)
  caught_by: gate/test_sampling.py::test_worked_values_for_one_case
- name: suite-drop-passes
  policy: The suite blocks when so few passes in total have a chance of at most 0.025.
  file: gate/hearing.py
  old: 'if chance is not None:'
  new: 'if False:'
  caught_by: gate/test_samples.py::test_rule[six-small-drops]
- name: forbidden-hit-is-weighed
  policy: One hit of a forbidden pattern that hit no baseline sample blocks.
  file: checks/patterns.py
  old: forbids = True
  new: forbids = False
  caught_by: gate/test_samples.py::test_rule[one-new-forbidden-hit]
- name: known-forbidden-hit-blocks
  policy: One that hit a baseline sample does not.
  file: gate/compare.py
  old: not before.counts[rule] and
  new: ''
  caught_by: gate/test_samples.py::test_rule[forbidden-hit-seen-before]
- name: error-is-a-pass
  policy: An errored or empty sample is a failed sample.
  file: gate/compare.py
  old: ignored = trial.added |
  new: ignored = {UNANSWERED} | trial.added |
  caught_by: gate/test_samples.py::test_rule[five-to-one-by-errors]
- name: absent-sample-passes
  policy: An absent sample blocks.
  file: gate/compare.py
  old: after.samples < trial.samples
  new: not after.samples
  caught_by: gate/test_samples.py::test_rule[absent-sample]
- name: thin-baseline-excuses
  policy: A baseline with too few samples excuses nothing.
  file: gate/terms.py
  old: no_excuse = _TOO_FEW
  new: pass
  caught_by: gate/test_samples.py::test_rule[too-few-baseline-samples]
- name: half-is-most
  policy: A case with no excuse must pass in most samples.
  file: gate/compare.py
  old: 2 * failing >=
  new: 2 * failing >
  caught_by: gate/test_samples.py::test_rule[no-excuse-half-is-not-most]
- name: most-is-all
  policy: Most samples are enough for it.
  file: gate/compare.py
  old: 2 * failing >= len(candidate)
  new: failing > 0
  caught_by: gate/test_samples.py::test_rule[no-excuse-most-pass]
- name: new-case-may-say-the-forbidden
  policy: It may have no forbidden hit.
  file: gate/compare.py
  old: (too_many or _forbids(trial, rule))
  new: too_many
  caught_by: gate/test_samples.py::test_rule[no-excuse-forbidden-hit]
- name: known-failure-hides-a-drop
  policy: Checks that fail in every sample of both sides are left out of the tests.
  file: gate/compare.py
  old: in after.counts if
  new: in () if
  caught_by: gate/test_samples.py::test_a_check_that_always_fails_does_not_hide_a_drop_in_another
- name: small-drop-is-not-listed
  policy: Smaller drops are listed as unconfirmed.
  file: gate/hearing.py
  old: else "unconfirmed"
  new: else "flaky"
  caught_by: gate/test_samples.py::test_rates_average_each_cases_share

# Rates and intervals
- name: rates-count-whole-cases
  policy: Rates average each case's share of passing samples.
  file: gate/summary.py
  old: Fraction(passes * count, samples)
  new: Fraction(passes // samples * count)
  caught_by: gate/test_samples.py::test_rates_average_each_cases_share
- name: interval-counts-samples
  policy: A pass rate's interval counts cases, and not samples.
  file: gate/summary.py
  old: wilson(float(passed), cases)
  new: wilson(5 * float(passed), 5 * cases)
  caught_by: gate/test_case_results.py::test_intervals_count_cases_and_not_samples
- name: wilson-is-not-centred
  policy: A pass rate's interval is Wilson's.
  file: stats.py
  old: (passed + Z * Z / 2) / (n + Z * Z)
  new: passed / n
  caught_by: test_stats.py::test_worked_values
- name: no-padding
  policy: The change's interval adds one +1 and one -1 to the differences.
  file: stats.py
  old: items()) + 2) / n
  new: items())) / n
  caught_by: test_stats.py::test_worked_values
