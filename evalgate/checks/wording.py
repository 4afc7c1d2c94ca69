"""What the checks on an answer's words have in common."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from evalgate.checks import as_list
from evalgate.results import Span

_MOST_SPANS = 50


def entries(value: Any, case: Mapping[str, Any], key: str) -> list[tuple[str, bool, bool, Any]]:
    """Each item's text, and its `case_sensitive`, `verbatim` and `unless`."""
    case_sensitive = case.get("case_sensitive", False)
    return [
        (str(item[key]), item.get("case_sensitive", case_sensitive), item.get("verbatim", False), item.get("unless"))
        if isinstance(item, dict)
        else (str(item), case_sensitive, False, None)
        for item in as_list(value)
    ]


def qualified(text: str, case_sensitive: bool, verbatim: bool) -> str:
    return text + " (case-sensitive)" * case_sensitive + " (verbatim)" * verbatim


def marked(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The first hits, in order, with those that overlap made one."""
    merged: list[Span] = []
    for start, end in sorted(islice(spans, _MOST_SPANS)):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)
