"""Unquoted scalars become what the schema wants. Where text is allowed they stay text: `no`, `2:00`, `1.10`, `007`."""

import re
from decimal import Decimal
from typing import Any

from evalgate.inputs.schema import Schema
from evalgate.inputs.syntax import MarkedDict, MarkedList, Plain

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,100}(?:_[0-9]{3})*(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")
_NULLS = ("", "~", "null", "Null", "NULL")
_BOOLEANS = {"true": True, "false": False}
_ANSWERS = {"yes": True, "no": False, "on": True, "off": False, "y": True, "n": False, "1": True, "0": False}
_ANYTHING: Schema = {}


def typed(value: Any, schema: Schema, in_list: bool = False) -> Any:
    if "if" in schema:
        schema = schema["then" if _has_type(value, schema["if"]["type"]) else "else"]
    if isinstance(value, Plain):
        return _scalar(str(value), schema, in_list)
    if isinstance(value, MarkedDict):
        known, other = schema.get("properties", _ANYTHING), schema.get("additionalProperties") or _ANYTHING
        members = MarkedDict({key: typed(item, known.get(key, other)) for key, item in value.items()})
        members.lines = value.lines
        return members
    if isinstance(value, MarkedList):
        items = MarkedList([typed(item, schema.get("items", _ANYTHING), True) for item in value])
        items.lines = value.lines
        return items
    return value


def _has_type(value: Any, kind: str) -> bool:
    if kind == "boolean":
        return isinstance(value, bool) or (isinstance(value, Plain) and value.lower() in _BOOLEANS)
    return isinstance(value, list if kind == "array" else dict)


def _scalar(text: str, schema: Schema, in_list: bool) -> Any:
    types = schema.get("type", ())
    # In a list of texts, as in `must_not: [null, undefined]`, it is the word that is meant.
    if text in _NULLS and not (in_list and text and "string" in types):
        return None
    if "enum" in schema:
        word = text.lower()
        meant = _BOOLEANS.get(word, _ANSWERS.get(word, word))
        return meant if meant in schema["enum"] else text
    if not types and text in _BOOLEANS:
        return _BOOLEANS[text]
    if (not types or "number" in types or "integer" in types) and _NUMBER.fullmatch(text):
        number = int(text) if text.lstrip("+-").replace("_", "").isdigit() else Decimal(text)
        # Where text is allowed too, only a number that reads back the same loses nothing.
        if (types and "string" not in types) or str(number) == text:
            return number
    if "boolean" in types and "string" not in types:
        return (_BOOLEANS | _ANSWERS).get(text.lower(), text)
    return text
