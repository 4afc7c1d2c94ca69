"""Text in, tokens out."""

import re
from collections.abc import Callable
from decimal import Decimal

from evalgate.text.number_words import words_value
from evalgate.text.numbers.amounts import read_amount
from evalgate.text.numbers.grammar import IMPLIED, PATTERN
from evalgate.text.numbers.moments import date_forms, time_forms
from evalgate.text.numbers.ranges import LONGEST_LINK, join_range
from evalgate.text.numbers.tokens import Kind, Token
from evalgate.text.numbers.units import UNITS
from evalgate.text.scanner import Found, Scanner

_SCANNER = Scanner(PATTERN)
_LOOSE_JOINT = re.compile(r"(?<![0-9])[-_]|[-_](?![0-9])")


def tokenise(text: str) -> list[Token]:
    """The tokens, in order. Give it normalised text: it does not see through Markdown."""
    tokens: list[Token] = []
    for found in _SCANNER.scan(text):
        token = _read(found, text[found.start : found.end])
        if tokens and token.start - tokens[-1].end <= LONGEST_LINK:
            join_range(tokens[-1], token, text[tokens[-1].end : token.start])
        tokens.append(token)
    return tokens


def _read(found: Found, text: str) -> Token:
    span = found.start, found.end
    if text.isdecimal():
        return Token("number", *span, text, span, Decimal(text))
    if found.has("number"):
        return read_amount(found, text)
    for group, kind, forms in _FORMS:
        if found.has(group):
            return Token(kind, *span, text, span, forms=forms(found))
    if found.has("implied"):
        value, unit = IMPLIED[found["implied"].lower() or "a"], UNITS.get(found["implied_unit"].lower())
        unit = UNITS["times"] if text.lower() == "twice" else unit
        return Token("implied", *span, text, found.span("implied"), Decimal(value), unit, spelled=True)
    if found.has("ordinal_words"):
        return Token("ordinal", *span, text, span, Decimal(words_value(text)), spelled=True)
    if found.has("ordinal"):
        return Token("ordinal", *span, text, span, Decimal(text[:-2].replace(",", "")))
    return Token("identifier", *span, text, span, forms=(_LOOSE_JOINT.sub("", text.lower()),))


def _address_forms(found: Found) -> tuple[str, ...]:
    address = found["address"].lower()
    return (address.removeprefix("https://").removeprefix("http://").removeprefix("www.").rstrip("/"),)


def _phone_forms(found: Found) -> tuple[str, ...]:
    digits = "".join(filter(str.isdigit, found["phone"]))
    return (digits.removeprefix("1") if len(digits) == 11 else digits,)


_FORMS: tuple[tuple[str, Kind, Callable[[Found], tuple[str, ...]]], ...] = (
    ("time", "time", time_forms),
    ("date", "date", date_forms),
    ("address", "address", _address_forms),
    ("phone", "address", _phone_forms),
    ("version", "version", lambda found: (found["version"].lower().removeprefix("v"),)),
)
