"""Bytes to values, with line numbers. One module per syntax."""

from collections.abc import Iterable
from typing import Any


class Plain(str):
    """An unquoted YAML scalar. It is text until the schema asks for something else."""

    __slots__ = ()


class MarkedDict(dict[str, Any]):
    """A mapping that knows the line of each key."""

    __slots__ = ("lines",)
    lines: dict[str, int]


class MarkedList(list[Any]):
    """A list that knows the line of each item."""

    __slots__ = ("lines",)
    lines: list[int]


def line_of(value: Any, keys: Iterable[str | int], line: int | None) -> int | None:
    """The most exact line that is known for a place inside a value which starts on `line`."""
    for key in keys:
        try:
            line, value = value.lines[key], value[key]
        except (AttributeError, LookupError):
            break
    return line
