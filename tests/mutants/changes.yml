# What a pull request may do to the suite itself, and waivers.

# Cases and checks
- name: base-is-the-tip
  policy: The base commit is the merge base.
  file: inputs/git.py
  old: '"merge-base", "HEAD", tip'
  new: '"rev-parse", tip'
  caught_by: test_scenarios.py::test_scenario[base-branch-moved-on]
- name: no-default-base
  policy: With no baseline in the config, a local run uses the default branch.
  file: inputs/suite.py
  old: find_base(config.baseline is None)
  new: find_base(False)
  caught_by: test_scenarios.py::test_scenario[one-file-regresses]
- name: added-check-blocks
  policy: Protection may be added freely.
  file: gate/case_changes.py
  old: findings = []
  new: findings = [Finding("check-edited", True, case.id, "", None)]
  caught_by: test_scenarios.py::test_scenario[check-added]
- name: deleted-case-passes
  policy: Deleting a case blocks.
  file: gate/case_changes.py
  old: '"case-removed", True'
  new: '"case-removed", False'
  caught_by: test_scenarios.py::test_scenario[case-deleted]
- name: deleted-check-passes
  policy: Deleting a check blocks.
  file: gate/case_changes.py
  old: '"check-removed", True'
  new: '"check-removed", False'
  caught_by: test_scenarios.py::test_scenario[check-deleted]
- name: repointing-passes
  policy: Pointing the config at other files blocks.
  file: gate/config_changes.py
  old: yield finding("source-changed"
  new: finding("source-changed"
  caught_by: test_scenarios.py::test_scenario[candidate-repointed]
- name: renamed-case-is-deleted
  policy: A renamed case is recognised, and does not block.
  file: gate/case_changes.py
  old: 'in _IDENTITIES:'
  new: 'in ():'
  caught_by: test_scenarios.py::test_scenario[case-renamed]
- name: moved-file-is-repointed
  policy: A moved file does not block.
  file: inputs/repointing.py
  old: disk = base.work_tree
  new: disk = base
  caught_by: test_scenarios.py::test_scenario[file-moved]
- name: edited-check-is-excused
  policy: The new version of an edited check must pass.
  file: gate/compare.py
  old: set(trial.added)
  new: set()
  caught_by: test_scenarios.py::test_scenario[check-edited-and-fails]
- name: old-check-is-not-run
  policy: The old version runs too, and blocks if it regresses.
  file: gate/hearing.py
  old: case.checks + trial.replaced
  new: case.checks
  caught_by: test_scenarios.py::test_scenario[check-edited-to-hide-a-break]
- name: rewording-frees-an-edit
  policy: Rewording the question does not free the old version.
  file: gate/compare.py
  old: if held else
  new: if False else
  caught_by: test_scenarios.py::test_scenario[reworded-to-free-an-edit]
- name: edit-is-not-listed
  policy: An edited check is always listed.
  file: gate/case_changes.py
  old: note("check-edited"
  new: False and note("check-edited"
  caught_by: test_scenarios.py::test_scenario[check-edited-and-both-pass]

# The baseline and the documents
- name: edited-baseline-is-used
  policy: The candidate is compared with the base commit's baseline.
  file: inputs/suite.py
  old: return answers, [
  new: return head.baseline, [
  caught_by: test_scenarios.py::test_scenario[baseline-overwritten]
- name: worse-baseline-passes
  policy: A baseline that is worse than the base commit's blocks.
  file: gate/decision.py
  old: yield worse
  new: pass
  caught_by: test_scenarios.py::test_scenario[baseline-made-worse]
- name: both-sides-use-new-documents
  policy: Each side is grounded in its own documents.
  file: gate/terms.py
  old: 'if old.documents is not None:'
  new: 'if False:'
  caught_by: test_scenarios.py::test_scenario[documents-edited-answer-outdated]
- name: document-edit-is-not-listed
  policy: An edit to the documents is listed.
  file: gate/config_changes.py
  old: 'if before is after:'
  new: 'if True:'
  caught_by: test_scenarios.py::test_scenario[documents-edited]

# Settings
- name: fewer-samples-pass
  policy: Lowering samples blocks.
  file: gate/config_changes.py
  old: new.samples < old.samples
  new: 'False'
  caught_by: test_scenarios.py::test_scenario[samples-lowered]
- name: fewer-samples-are-used
  policy: The stricter number of samples still holds.
  file: gate/terms.py
  old: 'if "samples" in loosened:'
  new: 'if False:'
  caught_by: test_scenarios.py::test_scenario[samples-lowered]
- name: larger-k-passes
  policy: Raising k blocks.
  file: checks/relevant.py
  old: self.k > old.k
  new: 'False'
  caught_by: test_scenarios.py::test_scenario[k-raised]
- name: dropped-critical-passes
  policy: Dropping critical blocks.
  file: gate/case_changes.py
  old: old.critical and not case.critical
  new: 'False'
  caught_by: test_scenarios.py::test_scenario[critical-dropped]
- name: dropped-critical-is-used
  policy: A case that was critical is still held to that.
  file: gate/terms.py
  old: (old is not None and old.critical)
  new: 'False'
  caught_by: test_scenarios.py::test_scenario[critical-dropped]
- name: narrower-watch-passes
  policy: Watching fewer files blocks.
  file: inputs/repointing.py
  old: _unwatched(disk, old, new)
  new: set()
  caught_by: test_scenarios.py::test_scenario[watch-narrowed]
- name: wider-tolerance-passes
  policy: Widening a tolerance blocks.
  file: checks/number.py
  old: return is_wider and
  new: return False and
  caught_by: test_scenarios.py::test_scenario[tolerance-widened]
- name: another-judge-passes
  policy: Replacing the judge blocks.
  file: gate/config_changes.py
  old: (old.provider, old.model,
  new: (old.provider, new.model,
  caught_by: test_scenarios.py::test_scenario[judge-replaced]
- name: lower-judge-floor-passes
  policy: Asking less of the judge blocks.
  file: gate/config_changes.py
  old: new.min_kappa < old.min_kappa
  new: 'False'
  caught_by: test_scenarios.py::test_scenario[judge-floor-lowered]

# An unusual base
- name: left-behind-is-unknown
  policy: Answers that are left behind for a deleted case are no unknown id.
  file: inputs/snapshot.py
  old: ' and not is_left_behind(case_id)'
  new: ''
  caught_by: test_scenarios.py::test_scenario[answers-left-behind]
- name: first-installation-is-silent
  policy: A first installation uses its own files, and says so.
  file: inputs/suite.py
  old: reader.base is None and reader.problem is None
  new: 'False'
  caught_by: test_scenarios.py::test_scenario[first-installation]
- name: untracked-baseline-is-unused
  policy: A baseline that is made in CI is used, and the report says so.
  file: inputs/suite.py
  old: 'if head.baseline is None:'
  new: 'if True:'
  caught_by: test_scenarios.py::test_scenario[baseline-made-in-ci]
- name: invalid-base-passes
  policy: A config that is invalid at the base is one blocking finding.
  file: gate/terms.py
  old: '"base-invalid", True'
  new: '"base-invalid", False'
  caught_by: test_scenarios.py::test_scenario[base-invalid]
- name: invalid-base-is-stuck
  policy: That finding can be waived.
  file: gate/terms.py
  old: self._add(Finding(
  new: self.findings.append(Finding(
  caught_by: test_scenarios.py::test_scenario[base-invalid-and-waived]
- name: unknown-base-falls-back
  policy: A base that cannot be found gives no verdict, and never a quiet fallback.
  file: inputs/git.py
  old: '[ref] if ref else'
  new: '[ref, "HEAD"] if ref else'
  caught_by: test_scenarios.py::test_scenario[base-unknown]
- name: unreadable-base-falls-back
  policy: Nor does a base whose files cannot be read.
  file: inputs/commit.py
  old: if on_disk and oid and
  new: if on_disk or oid and
  caught_by: test_scenarios.py::test_scenario[base-is-lfs-pointer]
- name: absent-head-is-judged
  policy: Nor does a checkout that lacks the commit under review.
  file: github/base.py
  old: 'if not self.checkout.contains(head):'
  new: 'if False:'
  caught_by: github/test_base.py::test_pull_request_target_without_the_head_has_no_verdict

# Waivers
- name: waivers-are-ignored
  policy: A waiver lifts the block that it names.
  file: gate/waivers.py
  old: blocking=False
  new: blocking=True
  caught_by: test_scenarios.py::test_scenario[waived]
- name: waiver-is-not-shown
  policy: Waivers are always shown.
  file: gate/waivers.py
  old: Waived(waiver.reason,
  new: Waived("",
  caught_by: test_scenarios.py::test_scenario[waived]
- name: waiver-covers-every-case
  policy: A waiver names one case, and has no wildcards.
  file: gate/waivers.py
  old: .get((finding.case, code, rule))
  new: .get((finding.case, code, rule)) or self._in_force.get(("*", code, rule))
  caught_by: test_scenarios.py::test_scenario[waiver-has-no-wildcards]
- name: waiver-covers-every-check
  policy: A waiver for one check covers no other.
  file: gate/waivers.py
  old: self._in_force.get((finding.case, code, rule))
  new: '[each for each in self._all if each.case == finding.case]'
  caught_by: test_scenarios.py::test_scenario[waiver-covers-one-check]
- name: waiver-covers-every-code
  policy: A waiver for one code covers no other.
  file: gate/waivers.py
  old: self._in_force.get((finding.case, code, rule))
  new: '[each for each in self._all if each.case == finding.case]'
  caught_by: test_scenarios.py::test_scenario[waiver-covers-one-code]
- name: waiver-is-lost-in-the-merge
  policy: A waiver for a failing check still holds once its change is merged.
  file: gate/waivers.py
  old: '"new-failure", "critical")'
  new: '"critical")'
  caught_by: gate/test_waivers.py::test_what_it_covers[the code that its check had before a merge]
- name: waiver-names-nothing
  policy: A waiver has to name a check or a code.
  file: inputs/waivers.py
  old: '"code" not in row and "check" not in row'
  new: 'False'
  caught_by: gate/test_waivers.py::test_a_waiver_that_lacks_a_part_is_refused
- name: waiver-never-expires
  policy: An expired waiver covers nothing.
  file: gate/waivers.py
  old: waiver.expires >= today
  new: 'True'
  caught_by: test_scenarios.py::test_scenario[waiver-expired]
- name: waiver-ends-a-day-early
  policy: A waiver holds on the day that it expires.
  file: gate/waivers.py
  old: waiver.expires >= today
  new: waiver.expires > today
  caught_by: gate/test_waivers.py::test_it_holds_until_the_end_of_its_last_day
- name: stale-waiver-blocks
  policy: An expired or idle waiver never fails a run by itself.
  file: gate/waivers.py
  old: Finding(code, False
  new: Finding(code, True
  caught_by: test_scenarios.py::test_scenario[waiver-expired-or-idle-only-warns]
- name: idle-waiver-is-silent
  policy: An idle waiver warns.
  file: gate/waivers.py
  old: waiver not in self._used
  new: 'False'
  caught_by: test_scenarios.py::test_scenario[waiver-expired-or-idle-only-warns]
- name: bad-input-is-waived
  policy: Exit status 2 cannot be waived.
  file: inputs/suite.py
  old: problems.raise_any()
  new: waivers or problems.raise_any()
  caught_by: test_scenarios.py::test_scenario[waiver-cannot-cover-bad-input]
