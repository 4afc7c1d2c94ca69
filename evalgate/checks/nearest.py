"""The thing in the documents that an unsupported claim most resembles."""

from collections.abc import Mapping
from os.path import commonprefix

from evalgate.checks.claims import Claim
from evalgate.checks.facts import Facts, amount, nouns_after
from evalgate.checks.timetable import timetable
from evalgate.text.numbers import Token


def nearest(claim: Claim, sources: Mapping[str, Facts]) -> tuple[str, str] | None:
    """A document's id and a quotation from it."""
    if claim.day is not None:
        return _hours_on(claim.day, sources)
    best, least = None, None
    for name, facts in sources.items():
        for token in facts.tokens:
            distance = _distance(claim, token, facts.text)
            if distance is not None and (least is None or distance < least):
                best, least = (name, token.text), distance
    return best


def _hours_on(day: int, sources: Mapping[str, Facts]) -> tuple[str, str] | None:
    for name, facts in sources.items():
        for entry in timetable(facts.text, facts.tokens):
            if day in entry.days:
                return name, facts.text[entry.start : entry.end]
    return None


def _distance(claim: Claim, other: Token, text: str) -> tuple[int, float] | None:
    """How unlike the two are: first in sort, then in size. None when they have nothing in common."""
    token = claim.token
    if token.value is None or other.value is None:
        if token.kind == other.kind and token.forms and other.forms:
            return 0, _form_distance(token, other)
        return (3, 0) if token.text in other.text else None
    if other.kind != token.kind and not other.unit:
        return None
    mine, theirs = token.unit and token.unit.measures[0], other.unit and other.unit.measures[0]
    if mine and theirs and mine.dimension == theirs.dimension:
        gap = _gap(float(amount(token.value, mine)), float(amount(other.value, theirs)))
        return 0, 0 if token.value == other.value else gap
    gap = _gap(float(token.value), float(other.value))
    if not mine and set(claim.nouns).intersection(nouns_after(other, text)):
        return 0, gap
    if token.value.copy_abs() == other.value.copy_abs():
        return 1, 0
    return None if mine or theirs else (2, gap)


def _gap(first: float, second: float) -> float:
    return abs(first - second) / (abs(first) + abs(second) or 1)


def _form_distance(token: Token, other: Token) -> float:
    mine, theirs = token.forms[0], other.forms[0]
    if token.kind == "time":
        return abs(_minutes(mine) - _minutes(theirs))
    return -len(commonprefix((mine, theirs))) - len(commonprefix((mine[::-1], theirs[::-1]))) / 2


def _minutes(time: str) -> int:
    return 60 * int(time[:2]) + int(time[3:5])
