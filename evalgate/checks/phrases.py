"""`contains` and `not_contains`: plain phrases, as whole words and whole numbers."""

from collections.abc import Iterator, Mapping
from typing import Any

from evalgate.checks.wording import entries, marked, qualified
from evalgate.errors import CheckError, quote
from evalgate.model import Check, Subject
from evalgate.results import Failure, Span
from evalgate.text.phrases import phrase_matcher


class _Phrase(Check, frozen=True, gc=False):
    phrase: str
    case_sensitive: bool = False
    verbatim: bool = False

    def found(self, subject: Subject) -> bool:
        return phrase_matcher(self.phrase, self.case_sensitive, self.verbatim).found(subject.text)

    def hits(self, subject: Subject) -> tuple[Span, ...]:
        return marked(phrase_matcher(self.phrase, self.case_sensitive, self.verbatim).spans(subject.text))

    def options(self) -> str:
        return qualified(self.phrase, self.case_sensitive, self.verbatim)


class Contains(_Phrase, frozen=True, gc=False):
    kind = "contains"

    def grade(self, subject: Subject) -> Failure | None:
        if self.found(subject):
            return None
        return self.fail(f"Does not say {qualified(quote(self.phrase), self.case_sensitive, self.verbatim)}.")

    def evidence(self, subject: Subject) -> tuple[Span, ...]:
        return self.hits(subject)


class NotContains(_Phrase, frozen=True, gc=False):
    kind = "not_contains"
    forbids = True

    def grade(self, subject: Subject) -> Failure | None:
        if not self.found(subject):
            return None
        return self.fail(f"Says {quote(self.phrase)}, which is forbidden.", self.hits(subject))


def build_contains(value: Any, case: Mapping[str, Any]) -> list[Check]:
    return [Contains(*phrase) for phrase in _phrases(value, case)]


def build_not_contains(value: Any, case: Mapping[str, Any]) -> list[Check]:
    return [NotContains(*phrase) for phrase in _phrases(value, case)]


def _phrases(value: Any, case: Mapping[str, Any]) -> Iterator[tuple[str, bool, bool]]:
    for phrase, case_sensitive, verbatim, _ in entries(value, case, "text"):
        if not phrase.strip():
            raise CheckError("A phrase is only white space.", "Give the words to look for, or use a pattern.")
        yield phrase, case_sensitive, verbatim
