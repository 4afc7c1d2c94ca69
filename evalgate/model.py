"""The frozen types that a run is made of: cases, answers, checks and the snapshot that holds them."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar, Literal, Self

from msgspec import Struct

from evalgate.errors import Location, Problem
from evalgate.results import Failure, Span
from evalgate.text.views import Text

Number = int | Decimal
Documents = Mapping[str, str]
# Takes a label and a total, and gives a function to call as each item finishes.
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]


class ToolCall(Struct, frozen=True):
    name: str
    arguments: Any = None


class Answer(Struct, frozen=True, gc=False):
    """One recorded sample. A field that the row lacks is None, which is not the same as empty."""

    text: str  # an answer recorded as a JSON number, object or list is held as its JSON text
    path: str = ""
    line: int | None = None
    error: str | None = None
    number: Number | None = None  # set when the answer was recorded as a JSON number
    retrieved: tuple[str, ...] | None = None
    passages: Documents | None = None  # retrieved texts that the row itself carries
    cited: tuple[str, ...] | None = None
    tool_calls: tuple[ToolCall, ...] | None = None
    latency_ms: Number | None = None
    cost: Number | None = None
    tokens: Number | None = None
    scores: Mapping[str, Number] | None = None
    question_hash: str | None = None
    watch_hash: str | None = None
    sample: int | None = None


# Case id -> its samples, in order.
Answers = Mapping[str, tuple[Answer, ...]]


class JudgeTask(Struct, frozen=True):
    rubric: str
    question: str
    answer: str
    documents: tuple[tuple[str, str], ...] = ()


class Ruling(Struct, frozen=True):
    passed: bool
    reason: str


class Context(Struct, frozen=True):
    """What checks may consult beyond the answer. Rulings are fetched beforehand, so checks stay off the network."""

    documents: Documents = {}
    rulings: Mapping[JudgeTask, Ruling] = {}


class Subject(Struct, frozen=True, gc=False):
    """One answer, as its checks see it."""

    question: str
    answer: Answer
    text: Text
    context: Context

    def document(self, document_id: str) -> str | None:
        passages = self.answer.passages
        if passages and document_id in passages:
            return passages[document_id]
        return self.context.documents.get(document_id)


class Check(Struct, frozen=True, gc=False):
    """One assertion. Its fields are its options, so two checks are the same exactly when they are equal."""

    kind: ClassVar[str]  # its key in a case file
    forbids: ClassVar[bool] = False  # a single hit among several samples counts

    def grade(self, subject: Subject) -> Failure | None:
        """None when the answer passes. Raises CheckError when there is no telling."""
        raise NotImplementedError

    def options(self) -> str:
        """Every option on one line. Waivers store this, so it must differ between checks and never change."""
        raise NotImplementedError

    def evidence(self, subject: Subject) -> tuple[Span, ...]:
        """The text that makes a passing answer pass."""
        return ()

    def can_rehearse(self, answer: Answer) -> bool:
        """Whether a made-up answer (an example, a mutant) has what this check needs, with no judge."""
        return True

    def slot(self) -> str:
        """A check that replaces another in the same slot is an edit of it."""
        return self.kind

    def loosens(self, old: Self) -> bool:
        """Whether this edit provably relaxes a bound of the old check, such as a tolerance or `k`."""
        return False

    @property
    def rule(self) -> str:
        return f"{self.kind}: {self.options()}"

    def fail(self, message: str, spans: tuple[Span, ...] = (), faults: int = 1) -> Failure:
        return Failure(self.kind, self.rule, message, spans, faults)


class Example(Struct, frozen=True):
    answer: Answer
    should_pass: bool


class Case(Struct, frozen=True, gc=False):
    id: str
    question: str
    checks: tuple[Check, ...]
    location: Location
    tags: tuple[str, ...] = ()
    critical: bool = False
    references: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    metadata: Any = None


class Waiver(Struct, frozen=True):
    case: str | None  # None: a finding about the whole suite
    code: str | None
    rule: str | None
    reason: str
    expires: date
    location: Location


class Source(Struct, frozen=True):
    path: str  # a path or glob, from the working directory
    format: str | None = None
    fields: tuple[tuple[str, str], ...] = ()  # evalgate's name, the user's column or dotted path
    select: tuple[str, ...] = ()
    named_at: Location | None = None


class JudgeSettings(Struct, frozen=True):
    provider: Literal["openai", "anthropic"]
    model: str
    labels: tuple[Source, ...] = ()
    min_kappa: float = 0.6
    max_bad_passed: float = 0.2
    concurrency: int = 4
    retries: int = 2
    timeout: float = 120
    max_tokens: int | None = None
    temperature: float | None = None


class Config(Struct, frozen=True):
    path: str | None  # None when options stand in for the file
    folder: str
    cases: tuple[Source, ...]
    candidate: tuple[Source, ...]
    baseline: tuple[Source, ...] | Literal[False] | None  # None: the candidate at the base commit
    documents: tuple[Source, ...]
    waivers: str
    defaults: Mapping[str, Any] = {}
    samples: int = 1
    watch: tuple[str, ...] = ()  # globs, from `folder`
    record: Mapping[str, Any] | None = None
    judge: JudgeSettings | None = None
    lines: Mapping[str, int] = {}

    def locate(self, key: str) -> Location | None:
        return Location(self.path, self.lines.get(key)) if self.path else None


class Snapshot(Struct, frozen=True):
    """A suite as it is in one tree. At the base commit, files that are not tracked are None."""

    config: Config
    cases: Mapping[str, Case]
    documents: Documents | None
    baseline: Answers | None
    candidate: Answers | None


class Base(Struct, frozen=True):
    """The suite at the base commit, and what only the two trees together can tell."""

    snapshot: Snapshot
    inheriting: Mapping[str, Case] | None = None  # its cases under the head's defaults, when those differ
    repointed: tuple[tuple[str, str], ...] = ()  # config key, and a file that it no longer reads as it did
    lost_labels: bool = False  # some of the judge's labels were removed or changed


class Suite(Struct, frozen=True):
    """Everything that the gate decides on."""

    head: Snapshot
    baseline: Answers | None  # the head's own, unless the base commit has one
    waivers: tuple[Waiver, ...] = ()
    base: Base | None = None
    base_problem: Problem | None = None  # why the base, though readable, is not a valid suite
    reworded: frozenset[str] = frozenset()  # cases whose baseline answers are stamped with another question
    notes: tuple[str, ...] = ()
