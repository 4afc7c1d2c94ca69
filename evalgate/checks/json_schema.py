"""A user's JSON Schema, which can fetch nothing and cannot run away."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

import jsonschema_rs

from evalgate.checks.json_values import MISSING, look_up, parse
from evalgate.errors import CheckError, quote
from evalgate.text.regex import bounded, compile_pattern

_MOST_PARTS = 200_000


class Schema:
    """The library's own engine cannot be interrupted, so `pattern` goes through the regex front."""

    def __init__(self, text: str) -> None:
        # The library takes any exception from a keyword for a failed validation.
        self._errors: list[CheckError] = []
        schema = parse(text)
        _refuse_explosion(schema)
        try:
            self._validator = jsonschema_rs.validator_for(
                schema,
                offline=True,
                mask="the value",
                pattern_options=jsonschema_rs.RegexOptions(),
                keywords={"pattern": _pattern_keyword(self._errors)},
            )
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            self._raise_any()
            raise CheckError(
                f"The JSON Schema cannot be used: {quote(str(error).splitlines()[0], 200)}.",
                f"Correct it. No {quote('$ref')} is fetched, so put what it names under {quote('$defs')}.",
            ) from None

    def first_fault(self, value: Any) -> tuple[str, str] | None:
        """The dotted path of what is wrong, and why."""
        try:
            self._validator.validate(value)
        except jsonschema_rs.ValidationError as error:
            return ".".join(map(str, error.instance_path)), error.message
        finally:
            self._raise_any()
        return None

    def _raise_any(self) -> None:
        if self._errors:
            raise self._errors.pop()


compile_schema = lru_cache(256)(Schema)


def _pattern_keyword(errors: list[CheckError]) -> Any:
    class Pattern:
        def __init__(self, _schema: object, source: str, _path: object) -> None:
            self.source = source
            try:
                self.pattern = compile_pattern(source, True)
            except CheckError as error:
                errors[:] = [error]
                raise

        def validate(self, value: Any) -> None:
            try:
                if isinstance(value, str) and not errors and not self._is_in(value):
                    raise ValueError(f'the value does not match "{self.source}"')
            except CheckError as error:
                errors.append(error)

        def _is_in(self, value: str) -> bool:
            return bounded(self.source, lambda: self.pattern.search(value), len(value)) is not None

    return Pattern


def _refuse_explosion(schema: Any) -> None:
    with suppress(RecursionError):
        if _expanded_size(schema, schema, {}) <= _MOST_PARTS:
            return
    raise CheckError(
        f"The JSON Schema's references go too deep, or stand for more than {_MOST_PARTS:,} parts.",
        "Use a smaller schema.",
    )


def _expanded_size(part: Any, root: Any, sizes: dict[int, int]) -> int:
    """How many objects and lists it would hold with its references written out, a cycle counting once."""
    if not isinstance(part, dict | list):
        return 0
    if id(part) not in sizes:
        sizes[id(part)] = 1
        sizes[id(part)] += sum(_expanded_size(child, root, sizes) for child in _children(part, root))
    return sizes[id(part)]


def _children(part: dict[str, Any] | list[Any], root: Any) -> Iterator[Any]:
    if isinstance(part, list):
        yield from part
        return
    yield from part.values()
    reference = part.get("$ref")
    if isinstance(reference, str) and reference.startswith("#/"):
        steps = [step.replace("~1", "/").replace("~0", "~") for step in unquote(reference).split("/")[1:]]
        if (target := look_up(root, steps)) is not MISSING:
            yield target
