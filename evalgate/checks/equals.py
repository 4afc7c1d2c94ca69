"""`equals`: the whole answer is one of a few texts."""

from collections.abc import Mapping
from typing import Any

from evalgate.checks.wording import entries, qualified
from evalgate.errors import quote
from evalgate.model import Check, Subject
from evalgate.results import Failure, Span
from evalgate.text.views import Text
from evalgate.text.wording import listed


class Equals(Check, frozen=True, gc=False):
    kind = "equals"

    accepted: tuple[tuple[str, bool, bool], ...]  # sorted; each text, with its `case_sensitive` and `verbatim`

    def grade(self, subject: Subject) -> Failure | None:
        if any(_same(subject.text, Text(text), *options) for text, *options in self.accepted):
            return None
        texts, case_sensitive, verbatim = zip(*self.accepted, strict=True)
        wanted = qualified(listed(texts, "or"), any(case_sensitive), any(verbatim))
        return self.fail(f"Is {quote(subject.text.flowed.text, 60)}, not {wanted}.", self.evidence(subject))

    def evidence(self, subject: Subject) -> tuple[Span, ...]:
        raw = subject.text.raw
        return ((len(raw) - len(raw.lstrip()), len(raw.rstrip())),)

    def options(self) -> str:
        return " | ".join(qualified(text.replace("|", r"\|"), *options) for text, *options in self.accepted)


def _same(answer: Text, wanted: Text, case_sensitive: bool, verbatim: bool) -> bool:
    def agree(one: str, other: str) -> bool:
        return one == other if case_sensitive else one.casefold() == other.casefold()

    if verbatim:
        return agree(answer.raw.strip(), wanted.raw)
    return (
        agree(answer.plain.text, wanted.flowed.text)
        or agree(answer.plain.text, wanted.plain.text)
        or agree(answer.digits.text, wanted.digits.text)
    )


def build_equals(value: Any, case: Mapping[str, Any]) -> list[Check]:
    accepted = {(text.strip(), sensitive, verbatim) for text, sensitive, verbatim, _ in entries(value, case, "text")}
    return [Equals(tuple(sorted(accepted)))] if accepted else []
