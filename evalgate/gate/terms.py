"""The terms on which a change is judged: its own rules, except where the base commit's are stricter."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace

from evalgate.gate.case_changes import CaseChange, case_changes
from evalgate.gate.compare import Trial
from evalgate.gate.config_changes import config_changes, defaults_change
from evalgate.gate.hearing import same_answers
from evalgate.gate.waivers import Waivers
from evalgate.model import Base, Case, Documents, Suite
from evalgate.results import Finding

_NO_BASELINE = "With no baseline, every case must pass."
_NEW = "The case is new, so it must pass."
_REWORDED = "The question was reworded, so the case must pass."
_TOO_FEW = "The baseline has too few samples here, so nothing excuses it."


class Terms:
    def __init__(self, suite: Suite, today: date) -> None:
        self.suite = suite
        self.waivers = Waivers(suite.waivers, today)
        self.findings: list[Finding] = []
        self.changes: dict[str, CaseChange] = {}
        self.baseline = suite.baseline
        self.documents: Documents = suite.head.documents or {}
        self.baseline_documents = self.documents
        self.samples = self._baseline_samples = suite.head.config.samples
        self.uses_base_judge = False
        if suite.base is not None:
            self._hold_to(suite.base)
        if problem := suite.base_problem:
            message = (
                f"The suite is invalid at the base commit, so edits to it were not checked. There: {problem.cause}"
            )
            remedy = "Review this change's edits to the suite, then waive this."
            location = problem.location or suite.head.config.locate("cases")
            self._add(Finding("base-invalid", True, None, message, location, remedy=remedy))

    def trials(self) -> Iterator[Trial]:
        """The candidate against the baseline, case by case."""
        candidate, baseline = self.suite.head.candidate or {}, self.baseline
        samples, changes, reworded = self.samples, self.changes, self.suite.reworded
        for case_id, case in self.suite.head.cases.items():
            change = changes.get(case_id)
            old = case if change is None else change.old
            answers = baseline.get(old.id, ()) if baseline and old else ()
            no_excuse = None
            if baseline is None:
                no_excuse = _NO_BASELINE
            elif old is None:
                no_excuse = _NEW
            elif old.question != case.question or (old.id == case_id and case_id in reworded):
                no_excuse = _REWORDED
            elif 0 < len(answers) < self._baseline_samples:
                no_excuse = _TOO_FEW
            if change is None:
                yield Trial(case, answers, candidate.get(case_id, ()), samples, no_excuse, case.critical)
            else:
                critical = case.critical or (old is not None and old.critical)
                yield Trial(
                    case,
                    answers,
                    candidate.get(case_id, ()),
                    samples,
                    no_excuse,
                    critical,
                    change.added,
                    change.replaced,
                )

    def baseline_trials(self) -> Iterator[Trial]:
        """The edited rows of the change's own baseline, against the base commit's."""
        edited = self.suite.head.baseline
        if edited is None or self.baseline is None or edited is self.baseline:
            return
        for trial in self.trials():
            case = trial.case
            change = self.changes.get(case.id)
            answers = edited.get(case.id) or (edited.get(change.old.id, ()) if change and change.old else ())
            if trial.baseline and trial.no_excuse is None and not same_answers(trial.baseline, answers):
                yield Trial(case, trial.baseline, answers)

    def edited_cases(self) -> list[Case]:
        cases = self.suite.head.cases
        return [cases[case_id] for case_id, change in self.changes.items() if change.old is None or change.added]

    def _hold_to(self, base: Base) -> None:
        old, head = base.snapshot, self.suite.head
        self.changes, removed = case_changes(old.cases, head.cases)
        for finding in (*config_changes(base, head), *removed):
            self._add(finding)
        self._list_case_changes(base)
        # A waived loosening takes effect at once. Until then the stricter value holds.
        loosened = {
            (f.rule or "").partition(":")[0]
            for f in self.findings
            if f.code == "setting-loosened" and f.case is None and f.blocking
        }
        if "samples" in loosened:
            self.samples = old.config.samples
        if "baseline" in loosened:
            self.baseline = None
        self.uses_base_judge = "judge" in loosened
        self._baseline_samples = min(self.samples, old.config.samples)
        if old.documents is not None:
            self.baseline_documents = old.documents

    def _list_case_changes(self, base: Base) -> None:
        head = self.suite.head
        inherited: dict[str, list[Finding]] = defaultdict(list)
        for case_id, change in self.changes.items():
            case, twin = head.cases[case_id], (base.inheriting or {}).get(case_id)
            only_defaults = twin and (twin.question, twin.checks, twin.critical) == (
                case.question,
                case.checks,
                case.critical,
            )
            for finding in change.findings:
                if only_defaults:
                    inherited[finding.code].append(finding)
                else:
                    self._add(finding)
        for code, findings in inherited.items():
            if (
                self._add(defaults_change(code, findings, base.snapshot.config, head.config)).waiver
                and code == "setting-loosened"
            ):
                self._accept(findings)

    def _accept(self, loosenings: list[Finding]) -> None:
        """Stop holding cases to the stricter defaults; other edits to them still count."""
        for finding in loosenings:
            case_id = finding.case or ""
            change = self.changes[case_id]
            if finding.rule == "critical" and change.old:
                self.changes[case_id] = replace(change, old=replace(change.old, critical=False))
            else:
                replaced = tuple(check for check in change.replaced if check.rule != finding.rule)
                self.changes[case_id] = replace(change, added=change.added - {finding.after}, replaced=replaced)

    def _add(self, finding: Finding) -> Finding:
        self.findings.append(self.waivers.apply(finding))
        return self.findings[-1]
