"""`tools`: which tools the application called, with what, and in which order."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from evalgate.checks import as_list
from evalgate.checks.json_values import canonical, parse
from evalgate.errors import CheckError, quote
from evalgate.model import Answer, Check, Subject, ToolCall
from evalgate.results import Failure
from evalgate.text.wording import listed


class Call(Struct, frozen=True, gc=False):
    name: str
    arguments: str | None = None  # canonical JSON

    def __str__(self) -> str:
        return self.name if self.arguments is None else f"{self.name}({self.arguments})"

    def matches(self, call: ToolCall) -> bool:
        return call.name == self.name and (self.arguments is None or _agrees(parse(self.arguments), call.arguments))


def _agrees(wanted: Any, given: Any) -> bool:
    """An object may have more keys than were named."""
    if isinstance(wanted, dict) and isinstance(given, dict):
        return all(key in given and _agrees(value, given[key]) for key, value in wanted.items())
    if isinstance(wanted, list) and isinstance(given, list):
        return len(wanted) == len(given) and all(map(_agrees, wanted, given))
    return canonical(wanted) == canonical(given)


class _Tools(Check, frozen=True, gc=False):
    kind = "tools"

    def grade(self, subject: Subject) -> Failure | None:
        calls = subject.answer.tool_calls
        fault = f"The answer has no {quote('tool_calls')} field." if calls is None else self.fault(calls)
        return None if fault is None else self.fail(fault)

    def fault(self, calls: tuple[ToolCall, ...]) -> str | None:
        raise NotImplementedError

    def can_rehearse(self, answer: Answer) -> bool:
        return answer.tool_calls is not None


class Called(_Tools, frozen=True, gc=False):
    call: Call

    def fault(self, calls: tuple[ToolCall, ...]) -> str | None:
        if any(map(self.call.matches, calls)):
            return None
        name = quote(self.call.name)
        if given := [canonical(call.arguments) for call in calls if call.name == self.call.name]:
            return f"Calls {name} with {listed(given, 'and')}, not with {quote(self.call.arguments)}."
        others = list(dict.fromkeys(call.name for call in calls))
        return f"Does not call {name}; it calls {listed(others, 'and') if others else 'no tool'}."

    def options(self) -> str:
        return f"called {self.call}"

    def slot(self) -> str:
        return f"tools.called.{self.call.name}"


class NotCalled(_Tools, frozen=True, gc=False):
    call: Call

    def fault(self, calls: tuple[ToolCall, ...]) -> str | None:
        if any(map(self.call.matches, calls)):
            return f"Calls {quote(self.call)}, which is forbidden."
        if any(call.name == self.call.name and not isinstance(call.arguments, dict) for call in calls):
            return f"Calls {quote(self.call.name)}, and the arguments that would allow it are not recorded."
        return None

    def options(self) -> str:
        return f"not_called {self.call}"

    def slot(self) -> str:
        return f"tools.not_called.{self.call.name}"


class Ordered(_Tools, frozen=True, gc=False):
    order: tuple[Call, ...]

    def fault(self, calls: tuple[ToolCall, ...]) -> str | None:
        remaining = iter(calls)
        for index, wanted in enumerate(self.order):
            if not any(map(wanted.matches, remaining)):
                after = f" after {quote(self.order[index - 1])}" if index else ", which must come first"
                return f"Does not call {quote(wanted)}{after}."
        return None

    def options(self) -> str:
        return f"ordered {', '.join(map(str, self.order))}"

    def slot(self) -> str:
        return "tools.ordered"


def build_tools(value: Mapping[str, Any], case: Mapping[str, Any]) -> Iterator[Check]:
    called = _calls(value.get("called", []))
    yield from map(Called, dict.fromkeys(called))
    yield from map(NotCalled, _calls(value.get("not_called", [])))
    ordered = value.get("ordered")
    if ordered is True and not called:
        raise CheckError(
            f"{quote('ordered: true')} has no calls to put in order.",
            f"List them under {quote('called')}, or give {quote('ordered')} a list.",
        )
    if ordered is True and len(called) > 1:
        yield Ordered(called)
    elif ordered and ordered is not True:
        yield Ordered(_calls(ordered))


def _calls(value: Any) -> tuple[Call, ...]:
    return tuple(
        Call(item["name"], canonical(item["arguments"]) if item.get("arguments") else None)
        if isinstance(item, dict)
        else Call(item)
        for item in as_list(value)
    )
