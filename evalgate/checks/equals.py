"""`equals`: the whole answer is one of a few texts."""

from collections.abc import Mapping
from typing import Any

from evalgate.checks.wording import entries, with_case
from evalgate.errors import quote
from evalgate.model import Check, Subject
from evalgate.results import Failure, Span
from evalgate.text.views import Text
from evalgate.text.wording import listed


class Equals(Check, frozen=True, gc=False):
    kind = "equals"

    accepted: tuple[tuple[str, bool], ...]  # sorted; each text, and whether its case matters

    def grade(self, subject: Subject) -> Failure | None:
        if any(_same(subject.text, Text(text), case_sensitive) for text, case_sensitive in self.accepted):
            return None
        wanted = listed([text for text, _ in self.accepted], "or")
        wanted = with_case(wanted, any(case_sensitive for _, case_sensitive in self.accepted))
        return self.fail(f"Is {quote(subject.text.flowed.text, 60)}, not {wanted}.", self.evidence(subject))

    def evidence(self, subject: Subject) -> tuple[Span, ...]:
        raw = subject.text.raw
        return ((len(raw) - len(raw.lstrip()), len(raw.rstrip())),)

    def options(self) -> str:
        return " | ".join(with_case(text.replace("|", r"\|"), sensitive) for text, sensitive in self.accepted)


def _same(answer: Text, wanted: Text, case_sensitive: bool) -> bool:
    def agree(one: str, other: str) -> bool:
        return one == other if case_sensitive else one.casefold() == other.casefold()

    return (
        agree(answer.plain.text, wanted.flowed.text)
        or agree(answer.plain.text, wanted.plain.text)
        or agree(answer.digits.text, wanted.digits.text)
    )


def build_equals(value: Any, case: Mapping[str, Any]) -> list[Check]:
    accepted = {(text.strip(), case_sensitive) for text, case_sensitive, _ in entries(value, case, "text")}
    return [Equals(tuple(sorted(accepted)))] if accepted else []
