"""`rubric`: the judge says pass. Its rulings are fetched beforehand, so this only looks them up."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from msgspec import Struct

from evalgate.checks import as_list
from evalgate.errors import CheckError, Location, quote
from evalgate.model import Answer, Check, Documents, JudgeTask, Subject
from evalgate.results import Failure


class Rubric(Check, frozen=True, gc=False):
    kind: ClassVar[str] = "rubric"
    text: str

    def task(self, subject: Subject) -> JudgeTask:
        answer = subject.answer
        return JudgeTask(self.text, subject.question, answer.text, documents_of(answer, subject.context.documents))

    def grade(self, subject: Subject) -> Failure | None:
        ruling = subject.context.rulings.get(self.task(subject))
        if ruling is None:
            cause = f"No judge has ruled on the rubric {quote(self.text)}."
            raise CheckError(cause, "Set “judge” in the config, and run “evalgate check”.")
        if ruling.passed:
            return None
        return self.fail(f"The judge fails it on {quote(self.options())}: {quote(ruling.reason, 600)}")

    def options(self) -> str:
        return one_line(self.text)

    def can_rehearse(self, answer: Answer) -> bool:
        return False


class Label(Struct, frozen=True):
    """A person's verdict on one answer, which the judge is measured against."""

    id: str
    location: Location
    human: bool
    judge: bool | None = None  # as recorded in the file
    rubric: str | None = None
    question: str = ""
    answer: str | None = None
    documents: tuple[tuple[str, str], ...] = ()


def build_rubric(value: Any, case: Mapping[str, Any]) -> Iterator[Rubric]:
    for text in as_list(value):
        if not text.strip():
            raise CheckError("The rubric is blank.", "Say what the judge must find true of the answer.")
        yield Rubric(one_line(text))


def one_line(rubric: str) -> str:
    """Rewrapping a rubric is no edit: it keeps its labels, its waivers and its cached verdicts."""
    return " ".join(rubric.split())


def documents_of(answer: Answer, documents: Documents) -> tuple[tuple[str, str], ...]:
    """The id and text of what was retrieved (or, failing that, cited), where the text is known."""
    passages = answer.passages or {}
    ids = answer.cited if answer.retrieved is None else answer.retrieved
    texts = {name: passages.get(name, documents.get(name)) for name in ids or ()}
    return tuple((name, text) for name, text in texts.items() if text is not None)
