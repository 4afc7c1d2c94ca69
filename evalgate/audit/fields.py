"""Wrong values in an answer that is JSON."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from evalgate.audit.figures import changed_value
from evalgate.audit.original import Mutant, Original
from evalgate.checks.json_values import canonical
from evalgate.errors import quote

_MOST_FIELDS = 8
_DEEPEST = 6
# These differ between two right answers.
_INCIDENTAL = re.compile(r"(?i)confidence|probab|score|timestamp|latency|tokens|_at$")


def field_mutants(original: Original) -> Iterator[Mutant]:
    for path, was, now, whole in islice(_variants(original.structure, ()), _MOST_FIELDS):
        name = ".".join(path)
        mutation = "yes-no-flipped" if isinstance(was, bool) else "number-changed"
        change = f"its field {quote(name)} is {quote(canonical(now))}, not {quote(canonical(was))}"
        fixes = [("json", {"fields": {name: was}})]
        yield Mutant(mutation, name, original.saying(canonical(whole)), change, False, fixes=fixes)


def _variants(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any, Any, Any]]:
    """A leaf's path, its value, a wrong one, and all of `value` with that in place."""
    if isinstance(value, bool):
        yield path, value, not value, not value
    elif isinstance(value, int | Decimal):
        if len(str(value)) < 20 and abs(Decimal(value).adjusted()) < 20:
            wrong = changed_value(Decimal(value))
            yield path, value, wrong, wrong
    elif isinstance(value, dict) and len(path) < _DEEPEST:
        for key, item in value.items():
            for *leaf, whole in () if _INCIDENTAL.search(key) else _variants(item, (*path, key)):
                yield leaf[0], leaf[1], leaf[2], value | {key: whole}
    elif isinstance(value, list) and value and len(path) < _DEEPEST:
        for *leaf, whole in _variants(value[0], (*path, "0")):
            yield leaf[0], leaf[1], leaf[2], [whole, *value[1:]]
