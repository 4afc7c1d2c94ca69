"""`scores`: ranges for the scores that the user's own code put on the answer."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

from evalgate.checks.json_values import canonical
from evalgate.errors import CheckError, quote
from evalgate.model import Answer, Check, Number, Subject
from evalgate.results import Failure


class Score(Check, frozen=True, gc=False):
    kind = "scores"

    name: str
    least: Number | None
    most: Number | None

    def grade(self, subject: Subject) -> Failure | None:
        score = self._score(subject.answer)
        if score is None:
            return self.fail(f"The answer has no score {quote(self.name)}.")
        if self.least is not None and score < self.least:
            bound = f"below the minimum of {canonical(self.least)}"
        elif self.most is not None and score > self.most:
            bound = f"above the maximum of {canonical(self.most)}"
        else:
            return None
        return self.fail(f"Its score {quote(self.name)} is {canonical(score)}, {bound}.")

    def _score(self, answer: Answer) -> Number | None:
        return answer.scores.get(self.name) if answer.scores else None

    def options(self) -> str:
        bounds = (("min", self.least), ("max", self.most))
        return self.name + "".join(f" {word} {canonical(bound)}" for word, bound in bounds if bound is not None)

    def can_rehearse(self, answer: Answer) -> bool:
        return self._score(answer) is not None

    def slot(self) -> str:
        return f"scores.{self.name}"

    def loosens(self, old: Self) -> bool:
        lower = old.least is not None and (self.least is None or self.least < old.least)
        return lower or (old.most is not None and (self.most is None or self.most > old.most))


def build_scores(value: Mapping[str, Mapping[str, Number]], case: Mapping[str, Any]) -> Iterator[Check]:
    for name, bounds in value.items():
        least, most = bounds.get("min"), bounds.get("max")
        if least is not None and most is not None and least > most:
            raise CheckError(f"The score {quote(name)} has a min above its max, so nothing can pass.", "Swap them.")
        yield Score(str(name), least, most)
