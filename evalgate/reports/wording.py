"""The verdict and the names of things, in the same words in every format."""

from collections import Counter

from evalgate.errors import counted, quote
from evalgate.reports.figures import fraction, passing
from evalgate.reports.groups import Groups
from evalgate.results import CaseResult, Finding, Report, Status

VERDICTS = {"passed": "Passed", "blocked": "Blocked", "error": "No verdict"}
# Most urgent first.
STATUSES: dict[Status, str] = {
    "blocked": "Blocks",
    "waived": "Waived",
    "unconfirmed": "Unconfirmed drop",
    "fixed": "Fixed",
    "known": "Known failure",
    "flaky": "Flaky",
    "passed": "Passes",
}

# What happened to a case, by its first finding's code: as a label, and as it follows a count in the headline.
_OUTCOMES = {
    "regression": ("regressed", "regressed"),
    "less-grounded": ("is less grounded", "regressed"),
    "sample-drop": ("passes less often", "regressed"),
    "new-failure": ("fails, with no baseline to excuse it", "failed"),
    "critical": ("is critical and fails", "failed"),
    "no-answer": ("has no answer", "went unanswered"),
}
_SUITE_OUTCOME = "the suite as a whole got worse"

_RULE_CHANGES = {
    "case-removed": "Case removed",
    "check-removed": "Check removed",
    "check-edited": "Check edited",
    "setting-loosened": "Setting loosened",
    "source-changed": "Source changed",
    "baseline-worse": "Baseline made worse",
    "base-invalid": "Invalid at the base commit",
    "case-renamed": "Case renamed",
    "question-edited": "Question edited",
    "baseline-edited": "Baseline edited",
    "documents-edited": "Documents edited",
}
_LABELS = {
    **_RULE_CHANGES,
    "waiver-expired": "Expired waiver",
    "waiver-idle": "Idle waiver",
    "audit-hole": "Hole",
    "noisy-baseline": "Noisy baseline",
    "unconfirmed-drop": "Unconfirmed drop",
    "regression": "Regression",
    "less-grounded": "Less grounded",
    "sample-drop": "Passes less often",
    "suite-drop": "Suite passes less often",
    "new-failure": "New failure",
    "critical": "Critical failure",
    "no-answer": "No answer",
    "error": "Error",
}


def headline(report: Report, groups: Groups) -> str:
    return f"{VERDICTS[report.verdict]}: {_reason(report, groups)}"


def tally(report: Report, groups: Groups) -> str:
    """The counts that the headline leaves out."""
    if report.summary is None:
        return "Nothing was decided, and that is not a pass. It cannot be waived."
    statuses: dict[Status, int] = report.summary.statuses
    counts = [
        (statuses.get("fixed", 0), "fixed case"),
        (statuses.get("known", 0), "known failure"),
        (statuses.get("unconfirmed", 0), "unconfirmed drop"),
        (statuses.get("flaky", 0), "flaky case"),
        (len(groups.rule_changes), "rule change"),
        (sum(finding.waiver is not None for finding in groups.waivers), "waived finding"),
        (len(groups.holes), "audit hole"),
    ]
    parts = [f"Passing: {passing(report.summary)}", *(counted(count, noun) for count, noun in counts if count)]
    if report.summary.judge and not report.summary.judge.calibrated:
        parts.append("uncalibrated judge")
    return " · ".join(parts)


def outcome(findings: list[Finding]) -> str:
    """Follows a blocking case's id."""
    return _OUTCOMES.get(findings[0].code, ("fails",))[0]


def label(finding: Finding) -> str:
    return _LABELS.get(finding.code) or quote(finding.code, 40)


def samples(case: CaseResult | None) -> str | None:
    """As in "5/5 to 1/5"; None where each side has one answer."""
    sides = [side for side in (case.baseline, case.candidate) if side] if case else []
    if all(side.samples <= 1 for side in sides):
        return None
    return " to ".join(fraction(side.passes, side.samples) for side in sides)


def waiver_terms(finding: Finding) -> str | None:
    waiver = finding.waiver
    return f"Waived until {quote(waiver.expires, 20)}: {quote(waiver.reason, 600)}" if waiver else None


def _reason(report: Report, groups: Groups) -> str:
    if report.verdict == "error":
        return f"{counted(len(groups.errors), 'problem')} to fix" if groups.errors else "the run did not finish"
    total = f" of {counted(report.summary.cases, 'case')}" if report.summary else ""
    if report.verdict == "passed":
        if any(finding.waiver for finding in groups.waivers):
            return "nothing blocks, with waivers"
        compared = report.summary is not None and report.summary.baseline is not None
        return f"no regression{total.replace(' of ', ' in ')}" if compared else "nothing blocks"
    outcomes = Counter(
        _OUTCOMES.get(findings[0].code, ("", "failed"))[1]
        for case, findings in groups.blocking.items()
        if case is not None
    )
    parts = [f"{count:,}{'' if index else total} {verb}" for index, (verb, count) in enumerate(outcomes.most_common())]
    if None in groups.blocking:
        parts.append(_SUITE_OUTCOME)
    if weakenings := sum(finding.blocking for finding in groups.rule_changes):
        parts.append(f"{counted(weakenings, 'rule change')} {'needs' if weakenings == 1 else 'need'} a waiver")
    return ", ".join(parts) or "see the findings"
