"""JSON and JSON Lines: duplicate keys are refused, and decimals stay exact."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import Any, BinaryIO

import msgspec
from jiter import from_json

from evalgate.errors import NoVerdict, quote
from evalgate.inputs import bounds
from evalgate.inputs.problems import Problems, refuse
from evalgate.inputs.syntax import MarkedDict, MarkedList

_parse = partial(from_json, catch_duplicate_keys=True, float_mode="decimal", cache_mode="keys")
# An escaped backslash, a whole surrogate pair, or (captured) half of one.
_SURROGATES = rb"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})"


def read_lines(stream: BinaryIO, path: str, problems: Problems, nan_is_null: bool) -> Iterator[tuple[int, Any]]:
    for line, text in enumerate(iter(partial(stream.readline, bounds.ROW_BYTES + 1), b""), 1):
        if len(text) > bounds.ROW_BYTES:
            cause = f"The line is longer than the limit of {bounds.ROW_BYTES // bounds.MIB} MiB."
            raise refuse(path, line, cause, "Write one JSON object per line, and leave out very large fields.")
        try:
            value = from_json(
                text, allow_inf_nan=False, catch_duplicate_keys=True, float_mode="decimal", cache_mode="keys"
            )
        except (ValueError, ArithmeticError):
            text = text.removeprefix(BOM_UTF8).strip()
            if not text:
                continue
            try:
                value = _parse_mended(_mend(text), path, line, nan_is_null)
            except NoVerdict as error:
                problems.add(error.problems[0])
                continue
        yield line, value


def read_document(content: bytes, path: str, nan_is_null: bool) -> Any:
    """The value, with the lines of its outermost list or mapping."""
    content = _mend(content.removeprefix(BOM_UTF8))
    if not content.strip():
        return None
    value = _parse_mended(content, path, 1, nan_is_null)
    if isinstance(value, list):
        items = MarkedList(value)
        items.lines = _starting_lines(content, list[msgspec.Raw])
        return items
    if isinstance(value, dict):
        members = MarkedDict(value)
        members.lines = dict(zip(value, _starting_lines(content, dict[str, msgspec.Raw]), strict=True))
        return members
    return value


def _mend(content: bytes) -> bytes:
    """A token limit can cut an emoji in half. The half becomes the replacement character."""
    if b"\\ud" not in content and b"\\uD" not in content:
        return content
    return re.sub(_SURROGATES, lambda found: rb"\ufffd" if found[1] else found[0], content)


def _parse_mended(content: bytes, path: str, first_line: int, nan_is_null: bool) -> Any:
    try:
        if nan_is_null and (b"NaN" in content or b"Infinity" in content):
            return _without_nan(_parse(content, allow_inf_nan=True))
        return _parse(content, allow_inf_nan=False)
    except ArithmeticError:
        raise refuse(path, first_line, "A number's exponent is too large.", "Write a smaller number.") from None
    except ValueError as error:
        raise _explain(str(error), content, path, first_line) from None


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, Decimal | float) and not Decimal(value).is_finite() else value


def _explain(message: str, content: bytes, path: str, first_line: int) -> NoVerdict:
    try:
        content.decode()
    except UnicodeDecodeError as error:
        return not_utf8(path, first_line + content.count(b"\n", 0, error.start))
    reason, _, place = message.rpartition(" at line ")
    line, column = map(int, place.split(" column ")) if reason else (1, 1)
    line += first_line - 1
    if "duplicate key" in reason:
        key = reason.partition("duplicate key ")[2].strip('"')
        return refuse(path, line, f"Duplicate key {quote(key)}.", "Keep one of the two.")
    if "recursion" in reason:
        return too_deep(path, line)
    remedy = "Fix the JSON there; a .json file holds one value, and a .jsonl file one object per line."
    if "escape" in reason:
        remedy = "Write each backslash twice in JSON."
    return refuse(path, line, f"Invalid JSON at column {column}: {reason or message}.", remedy)


def _starting_lines(content: bytes, shape: Any) -> list[int]:
    """The strict parser gives no positions, so a second one finds where each item's bytes begin."""
    # It refuses NaN. Only lengths in lines matter here, so strings may be altered too.
    content = content.replace(b"NaN", b"0").replace(b"Infinity", b"0")
    items = msgspec.json.decode(content, type=shape)
    lines, line, counted_to, search_from = [], 1, 0, 0
    for item in items.values() if isinstance(items, dict) else items:
        start = content.index(item, search_from)
        line += content.count(b"\n", counted_to, start)
        lines.append(line)
        counted_to, search_from = start, start + len(item)
    return lines


def not_utf8(path: str, line: int) -> NoVerdict:
    return refuse(path, line, "The text is not UTF-8.", "Save the file as UTF-8.")


def too_deep(path: str, line: int) -> NoVerdict:
    return refuse(path, line, f"Values are nested deeper than the limit of {bounds.NESTING}.", "Flatten them.")
