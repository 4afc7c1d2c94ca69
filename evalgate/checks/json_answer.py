"""`json`: the answer is JSON, fits a schema and has certain values."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from evalgate.checks.json_values import MISSING, canonical, look_up, parse
from evalgate.errors import quote
from evalgate.model import Check, Subject
from evalgate.results import Failure, Span

if TYPE_CHECKING:
    from evalgate.checks.json_schema import Schema

_FENCED = re.compile(r"(`{3,9}+|~{3,9}+)[ \t]*+(?:json[c5]?+)?+(.*)\1", re.DOTALL | re.IGNORECASE)


@lru_cache(1)
def read_json(answer: str) -> tuple[Any, str | None]:
    """The value, or why there is none. One answer's checks come one after another."""
    text = answer.strip().removeprefix("\ufeff")
    fenced = _FENCED.fullmatch(text)
    try:
        return parse(fenced[2].strip() if fenced else text), None
    except ValueError as error:
        if not fenced and "```" in text:
            return None, "Is not JSON alone: there is text outside its code fence, or the fence is not closed."
        return None, f"Is not JSON: {quote(error)}."


class IsJson(Check, frozen=True, gc=False):
    kind = "json"

    def grade(self, subject: Subject) -> Failure | None:
        _, fault = read_json(subject.answer.text)
        return None if fault is None else self.fail(fault)

    def options(self) -> str:
        return "true"


class FitsSchema(Check, frozen=True, gc=False):
    kind = "json"

    schema: str  # canonical JSON

    def grade(self, subject: Subject) -> Failure | None:
        value, unreadable = read_json(subject.answer.text)
        if unreadable:
            return self.fail("Does not fit the schema, since it is not JSON.")
        fault = _compiled(self.schema).first_fault(value, len(subject.answer.text))
        if fault is None:
            return None
        path, reason = fault
        return self.fail(f"Does not fit the schema{f' at {quote(path)}' if path else ''}: {quote(reason, 200)}.")

    def options(self) -> str:
        return f"schema {self.schema}"

    def slot(self) -> str:
        return "json.schema"


class HasField(Check, frozen=True, gc=False):
    kind = "json"

    path: str
    expected: str  # canonical JSON

    def grade(self, subject: Subject) -> Failure | None:
        found = self._found(subject)
        if found is MISSING:
            return self.fail(f"Has no JSON field {quote(self.path)}, which should be {quote(self.expected)}.")
        if (actual := canonical(found)) == self.expected:
            return None
        message = f"The field {quote(self.path)} is {quote(actual)}, not {quote(self.expected)}."
        return self.fail(message, self._place(subject.answer.text, actual))

    def evidence(self, subject: Subject) -> tuple[Span, ...]:
        return self._place(subject.answer.text, self.expected)

    def _found(self, subject: Subject) -> Any:
        value, _ = read_json(subject.answer.text)
        found = look_up(value, self._steps())
        return value.get(self.path, MISSING) if found is MISSING and isinstance(value, dict) else found

    def _steps(self) -> list[str]:
        return re.sub(r"\[(\d+)\]", r".\1", self.path).removeprefix("$.").removeprefix(".").split(".")

    def _place(self, answer: str, value: str) -> tuple[Span, ...]:
        """Where the value stands after its key, if that is in one place only."""
        key = canonical(self._steps()[-1])
        ends = [found.end() for found in re.finditer(rf"{re.escape(key)}\s*+:\s*+", answer)]
        places = tuple((end, end + len(value)) for end in ends if answer.startswith(value, end))
        return places if len(places) == 1 else ()

    def options(self) -> str:
        return f"{self.path} = {self.expected}"

    def slot(self) -> str:
        return f"json.fields.{self.path}"


def _compiled(schema: str) -> "Schema":
    from evalgate.checks.json_schema import compile_schema

    return compile_schema(schema)


def build_json(value: bool | Mapping[str, Any], case: Mapping[str, Any]) -> Iterator[Check]:
    if value is False:
        return
    yield IsJson()
    if value is True:
        return
    if "schema" in value:
        schema = canonical(value["schema"])
        _compiled(schema)
        yield FitsSchema(schema)
    for path, expected in value.get("fields", {}).items():
        yield HasField(str(path), canonical(expected))
