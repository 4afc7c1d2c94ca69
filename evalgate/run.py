"""Load, grade, decide."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain

from msgspec.structs import replace

from evalgate.errors import NoVerdict, Problem
from evalgate.gate.decision import decide
from evalgate.gate.terms import Terms
from evalgate.inputs.config import Request
from evalgate.inputs.suite import BaseFinder, load_suite
from evalgate.inputs.tree import Tree, WorkTree
from evalgate.model import Answers, Context, JudgeTask, Progress, Ruling, Snapshot, Subject, Suite
from evalgate.results import ERROR_CODE, Finding, JudgeUsage, Report
from evalgate.text.views import Text
from evalgate.workers import spread


def check(request: Request, work_tree: WorkTree, find_base: BaseFinder, today: date, progress: Progress) -> Report:
    suite, commit = load_suite(request, work_tree, find_base)
    report = weigh(Terms(suite, today), work_tree, commit, progress)
    return replace(
        report, waive_options=request.options() + (["--base-ref", commit.ref] if commit and commit.ref else [])
    )


def weigh(terms: Terms, work_tree: Tree, base_tree: Tree | None, progress: Progress) -> Report:
    try:
        rulings, usage = _consult_judge(
            terms, base_tree if base_tree and terms.uses_base_judge else work_tree, progress
        )
    except NoVerdict as error:
        if not terms.uses_base_judge:
            raise
        cause = "That was the base commit's judge, which holds until the change to it is waived."
        raise NoVerdict(
            *error.problems, Problem(None, cause, "To change judges, run “evalgate waive --suite”.")
        ) from error
    report = decide(terms, rulings, spread)
    summary = report.summary and replace(report.summary, judge=usage)
    return replace(report, findings=report.findings + _audit_edits(terms, report), summary=summary)


def load_both(request: Request, work_tree: WorkTree, find_base: BaseFinder) -> tuple[Snapshot, Answers | None]:
    suite, _ = load_suite(request, work_tree, find_base)
    return suite.head, suite.baseline


def error_report(problems: Iterable[Problem]) -> Report:
    findings = [Finding(ERROR_CODE, True, p.case, p.cause, p.location, remedy=p.remedy) for p in problems]
    return Report(verdict="error", findings=findings)


def candidate_context(snapshot: Snapshot, tree: Tree, progress: Progress) -> Context:
    """What grading the candidate alone takes: its documents, and the judge's rulings on it."""
    terms = Terms(Suite(snapshot, baseline=None), date.min)
    return Context(terms.documents, _consult_judge(terms, tree, progress)[0])


def _consult_judge(terms: Terms, tree: Tree, progress: Progress) -> tuple[dict[JudgeTask, Ruling], JudgeUsage | None]:
    base = terms.suite.base
    settings = (base.snapshot if base and terms.uses_base_judge else terms.suite.head).config.judge
    tasks = dict.fromkeys(_judge_tasks(terms)) if settings else {}
    if not (settings and tasks):
        return {}, None
    from evalgate.inputs.labels import load_labels
    from evalgate.judge.rulings import fetch_rulings

    labels = load_labels(tree, settings.labels, terms.documents) if settings.labels else None
    return fetch_rulings(tasks, settings, labels, progress, terms.suite.head.cases.values())


def _judge_tasks(terms: Terms) -> Iterator[JudgeTask]:
    from evalgate.checks.rubric import Rubric

    before, after = Context(terms.baseline_documents), Context(terms.documents)
    for trial in chain(terms.trials(), terms.baseline_trials()):
        rubrics = [check for check in (*trial.case.checks, *trial.replaced) if isinstance(check, Rubric)]
        for answers, context in ((trial.baseline, before), (trial.candidate, after)) if rubrics else ():
            for answer in answers:
                text = Text(answer.text)
                if answer.error is None and not text.is_blank():
                    yield from (rubric.task(Subject(trial.case.question, answer, text, context)) for rubric in rubrics)


def _audit_edits(terms: Terms, report: Report) -> list[Finding]:
    # The audit takes an answer to be right, which one that blocks is not.
    blocked = set(report.regressed()) if terms.changes else ()
    edited = [case for case in terms.edited_cases() if case.id not in blocked]
    if not edited:
        return []
    from evalgate.audit.edits import holes

    head = terms.suite.head
    return holes(edited, head.candidate or {}, Context(terms.documents), head.config.defaults)
