"""`relevant`: the documents that hold the answer were retrieved."""

from collections.abc import Mapping
from typing import Any, Self

from evalgate.checks import as_list
from evalgate.errors import quote
from evalgate.model import Answer, Check, Number, Subject
from evalgate.results import Failure
from evalgate.text.wording import listed


class Relevant(Check, frozen=True, gc=False):
    kind = "relevant"

    documents: tuple[str, ...]  # sorted; only those with a grade above 0
    grades: tuple[Number, ...] | None = None  # None when every grade is 1
    k: int | None = None
    require_all: bool = True

    def grade(self, subject: Subject) -> Failure | None:
        retrieved = subject.answer.retrieved
        if retrieved is None:
            return self.fail(f"The answer has no {quote('retrieved')} field.")
        top = set(ranking(retrieved)[: self.k])
        missing = [document for document in self.documents if document not in top]
        if not missing or (not self.require_all and len(missing) < len(self.documents)):
            return None
        place = "retrieved" if self.k is None else f"in the top {self.k}"
        if not self.require_all and len(missing) > 1:
            return self.fail(f"None of {listed(missing, 'and')} is {place}.")
        verb = "is" if len(missing) == 1 else "are"
        return self.fail(f"{listed(missing, 'and')} {verb} not {place}.")

    def graded(self) -> dict[str, Number]:
        return dict(zip(self.documents, self.grades, strict=True)) if self.grades else dict.fromkeys(self.documents, 1)

    def options(self) -> str:
        named = (name if grade == 1 else f"{name}={grade}" for name, grade in self.graded().items())
        depth = "" if self.k is None else f" in the top {self.k}"
        return f"{'all' if self.require_all else 'any'} of {', '.join(named)}{depth}"

    def can_rehearse(self, answer: Answer) -> bool:
        return answer.retrieved is not None

    def loosens(self, old: Self) -> bool:
        deeper = old.k is not None and (self.k is None or self.k > old.k)
        if old.require_all:
            fewer_needed = not self.require_all and len(self.documents) > 1
            return deeper or fewer_needed or set(self.documents) < set(old.documents)
        return deeper or (not self.require_all and set(self.documents) > set(old.documents))


def ranking(retrieved: tuple[str, ...]) -> tuple[str, ...]:
    """Several passages of one document count once, at the best of their ranks."""
    return retrieved if len(set(retrieved)) == len(retrieved) else tuple(dict.fromkeys(retrieved))


def build_relevant(value: Any, case: Mapping[str, Any]) -> list[Check]:
    if not isinstance(value, dict):
        value = dict.fromkeys(as_list(value), 1)
    graded = {str(document): grade for document, grade in value.items() if grade > 0}
    if not graded:
        return []
    documents = tuple(sorted(graded))
    grades = tuple(graded[document] for document in documents) if set(graded.values()) != {1} else None
    k = case.get("k")
    return [Relevant(documents, grades, None if k is None else int(k), case.get("require") != "any")]
