"""Measuring a judge against labels: as a whole, and on each rubric."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct, structs

from evalgate.checks.rubric import Label
from evalgate.errors import Location, NoVerdict, Problem, quote
from evalgate.judge.agreement import FEWEST_BAD, Agreement, Floors, measure
from evalgate.judge.asking import Judge
from evalgate.judge.prompts import ruling_prompt
from evalgate.model import JudgeTask, Ruling
from evalgate.results import JudgeUsage

# One label cannot speak for many rubrics, and each would cost a call.
_MOST_RUBRICS = 4

# A label, and the judge's ruling on it under each of its rubrics. A recorded ruling's rubric may be unknown ("").
Judged = tuple[Label, dict[str, Ruling]]


class Disagreement(Struct, frozen=True):
    id: str
    location: Location
    human: str
    judge: str
    rubric: str | None
    question: str | None
    answer: str | None
    reason: str | None


class Calibration(Agreement, frozen=True, kw_only=True):
    """The JSON that `evalgate calibrate` prints."""

    floors: Floors
    rubrics: dict[str, Agreement]
    disagreements: list[Disagreement]
    judge: JudgeUsage | None = None  # None for recorded verdicts

    def covers(self, rubric: str) -> bool:
        return rubric in self.rubrics and self.rubrics[rubric].verdict == "passed"


def recorded(labels: Iterable[Label]) -> list[Judged]:
    return [(label, {label.rubric or "": Ruling(bool(label.judge), "")}) for label in labels]


def rule_on(judge: Judge, tasks: Iterable[JudgeTask], activity: str) -> dict[JudgeTask, Ruling]:
    replies = judge.ask(tasks, ruling_prompt, activity)
    return {task: Ruling(reply.verdict == "pass", reply.reason) for task, reply in replies.items()}


def label_tasks(labels: Iterable[Label], suite: Iterable[tuple[str, str]]) -> dict[Label, list[JudgeTask]]:
    """`suite` holds (question, rubric). A label with no rubric takes those of its question, or else all of them."""
    by_question: dict[str, set[str]] = defaultdict(set)
    for question, rubric in suite:
        by_question[question].add(rubric)
    every = set[str]().union(*by_question.values())
    return {label: _tasks(label, by_question.get(label.question, every)) for label in labels}


def judge_labels(judge: Judge, tasks: dict[Label, list[JudgeTask]]) -> list[Judged]:
    rulings = rule_on(judge, (task for own in tasks.values() for task in own), "Calibrating")
    return [(label, {task.rubric: rulings[task] for task in own}) for label, own in tasks.items()]


def calibrate(judged: Sequence[Judged], floors: Floors) -> Calibration:
    whole = measure(((label.human, all(r.passed for r in own.values())) for label, own in judged), floors)
    verdicts = defaultdict(list)
    disagreements = []
    for label, own in judged:
        for rubric, ruling in own.items():
            verdicts[rubric].append((label.human, ruling.passed))
            if ruling.passed != label.human:
                disagreements.append(_disagreement(label, rubric, ruling))
    rubrics = {rubric: measure(pairs, floors) for rubric, pairs in verdicts.items() if rubric}
    # A rubric on which the judge is measurably bad must not hide behind the others.
    hidden = [
        f"On the rubric {quote(rubric, 60)}: {' '.join(own.faults)}"
        for rubric, own in rubrics.items()
        if len(verdicts) > 1 and own.verdict == "blocked" and own.bad_total >= FEWEST_BAD
    ]
    if hidden:
        whole = structs.replace(whole, verdict="blocked", faults=whole.faults + hidden, cautions=[])
    # Bad answers that passed come first: they are what turns a check green.
    disagreements.sort(key=lambda disagreement: disagreement.human == "pass")
    return Calibration(**structs.asdict(whole), floors=floors, rubrics=rubrics, disagreements=disagreements)


def _tasks(label: Label, suite_rubrics: Collection[str]) -> list[JudgeTask]:
    if label.answer is None:
        cause = f"The label {quote(label.id)} has no “answer” to send to the judge."
        remedy = "Add its “question” and “answer”. Recorded verdicts serve only “calibrate”, when every row has one."
        raise NoVerdict(Problem(label.location, cause, remedy))
    rubrics = [label.rubric] if label.rubric else suite_rubrics
    if not 1 <= len(rubrics) <= _MOST_RUBRICS:
        cause = f"The label {quote(label.id)} names no rubric, and the suite has {len(rubrics) or 'none'}."
        raise NoVerdict(
            Problem(label.location, cause, "Add “rubric” to the row, with the text that the person applied.")
        )
    return [JudgeTask(rubric, label.question, label.answer, label.documents) for rubric in sorted(rubrics)]


def _disagreement(label: Label, rubric: str, ruling: Ruling) -> Disagreement:
    human, judge = ("pass", "fail") if label.human else ("fail", "pass")
    texts = (rubric or None, label.question or None, label.answer, ruling.reason or None)
    return Disagreement(label.id, label.location, human, judge, *texts)
