"""`limits`: upper bounds on latency, cost, tokens and words."""

import re
from collections.abc import Mapping
from typing import Any, Self

from evalgate.checks.json_values import canonical
from evalgate.errors import quote
from evalgate.model import Answer, Check, Number, Subject
from evalgate.results import Failure

_WORDS = "words"
_OVER = {"latency_ms": "Took {} ms", "cost": "Cost {}", "tokens": "Used {} tokens", _WORDS: "Has {} words"}


class Limit(Check, frozen=True, gc=False):
    kind = "limits"

    measure: str
    most: Number

    def grade(self, subject: Subject) -> Failure | None:
        if self.measure == _WORDS:
            amount = _count_words(subject.text.plain.text)
        elif (amount := getattr(subject.answer, self.measure)) is None:
            return self.fail(f"The answer has no {quote(self.measure)} field.")
        if amount <= self.most:
            return None
        return self.fail(f"{_OVER[self.measure].format(canonical(amount))}; the limit is {canonical(self.most)}.")

    def options(self) -> str:
        return f"{self.measure} at most {canonical(self.most)}"

    def can_rehearse(self, answer: Answer) -> bool:
        return self.measure == _WORDS or getattr(answer, self.measure) is not None

    def slot(self) -> str:
        return f"limits.{self.measure}"

    def loosens(self, old: Self) -> bool:
        return self.most > old.most


def _count_words(text: str) -> int:
    """Chinese and Japanese have no spaces, so each of their characters counts, as in a word processor."""
    if not text.isascii():
        text = re.sub("[\u3040-\u30ff\u3400-\u9fff]", " x ", text)
    return sum(any(map(str.isalnum, word)) for word in text.split())


def build_limits(value: Mapping[str, Number], case: Mapping[str, Any]) -> list[Check]:
    return [Limit(measure, most) for measure, most in value.items()]
