"""The table of checks. A module is imported when a case first uses its key."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from evalgate.model import Check

# Takes the key's validated value and the whole case, for settings such as `k`. Raises CheckError.
Builder = Callable[[Any, Mapping[str, Any]], Iterable[Check]]

# Key in a case file -> the module that has its `build_KEY` function.
KINDS = {
    "must": "patterns",
    "must_not": "patterns",
    "contains": "phrases",
    "not_contains": "phrases",
    "equals": "equals",
    "number": "number",
    "json": "json_answer",
    "tools": "tools",
    "limits": "limits",
    "scores": "scores",
    "relevant": "relevant",
    "grounded": "grounded",
    "rubric": "rubric",
}


@cache
def builder(kind: str) -> Builder:
    build: Builder = getattr(import_module(f"{__name__}.{KINDS[kind]}"), f"build_{kind}")
    return build


def as_list(value: Any) -> list[Any]:
    """Wherever a list is expected, one value is a list of one."""
    return value if isinstance(value, list) else [value]
