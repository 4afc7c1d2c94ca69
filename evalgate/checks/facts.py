"""What a document states, in a form that an answer's tokens can be looked up in."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator
from decimal import Decimal
from functools import cache, cached_property

from evalgate.checks.timetable import Entry, named_days, readings, timetable
from evalgate.text.numbers import Token, tokenise
from evalgate.text.numbers.grammar import MONTHS
from evalgate.text.numbers.tokens import EXACT
from evalgate.text.numbers.units import UNITS, Measure
from evalgate.text.views import Text

Fact = tuple[str, Hashable]

_UNITLESS = Measure("count", Decimal(1))
_NEXT_WORDS = re.compile(r"\+?[ -]([A-Za-z]{1,30}+)(?: ([A-Za-z]{1,30}+))?")
_ROUGHLY = re.compile(
    r"(?i)(?:\b(?:(?P<above>over|more than|at least)|(?P<below>nearly|almost|under|less than|fewer than)"
    r"|about|around|roughly|approximately|some) |~ ?)\Z"
)
_ROUNDING = Decimal("0.05")  # the most that rounding may move a number, as a share of it
_LAST_WORD = re.compile(r"([A-Za-z]{1,30})[ #-]{1,2}\Z")
_LINK_TARGET = re.compile(r"\]\(([^()\s]{1,2000}+)")
_NOT_NOUNS = frozenset(
    "a an and are as at but by each for from i if in is it of on or out per so than that the then to until was"  # noqa: SIM905
    " were when which while with".split()
)


def nouns_after(token: Token, text: str) -> tuple[str, ...]:
    """What a number may be counting: "spare" and "ports" for "4 spare ports"."""
    words = _NEXT_WORDS.match(text, token.end)
    if words is None:
        return ()
    first, second = words[1].lower(), (words[2] or "").lower()
    if first in _NOT_NOUNS:
        return ()
    if second.endswith("s") and not first.endswith("s") and second not in _NOT_NOUNS:
        return first, second
    return (first,)


def _with_label(token: Token, text: str) -> str:
    """ "WPA 3" as the identifier it may be."""
    word = _LAST_WORD.search(text, max(token.start - 32, 0), token.start)
    return (word[1] + token.text).lower() if word else ""


def link_addresses(text: Text) -> Iterator[Token]:
    """The addresses that Markdown links point to, with offsets into the raw text."""
    if "](" in text.raw:
        for link in _LINK_TARGET.finditer(text.raw):
            for token in tokenise(link[1])[:1]:
                if token.kind == "address":
                    token.start, token.end = link.span(1)
                    yield token


def amount(value: Decimal, measure: Measure) -> Decimal:
    return EXACT.fma(value, measure.size, measure.zero)


def stated(token: Token, text: str) -> Iterator[Fact]:
    """Every fact that this token of a document gives."""
    value = token.value
    if value is None:
        yield from _stated_forms(token)
        return
    for number in (value, *token.parts):
        yield "number", number
    yield "written", text[token.figure[0] : token.figure[1]]
    if token.unit:
        for measure in token.unit.measures:
            yield measure.dimension, amount(value, measure)
            if measure.dimension == "temperature":
                yield "on a scale", value
    elif token.kind != "implied":
        nouns = nouns_after(token, text)
        yield from (("counted", noun.removesuffix("s")) for noun in nouns if token.kind == "number")
        # Tables and records leave their units out, so a bare number may have any. "10 devices" may not.
        if token.kind == "ordinal" or not nouns:
            yield "bare", value
        elif unit := UNITS.get(nouns[-1]):  # "eight long months"
            yield from ((measure.dimension, amount(value, measure)) for measure in unit.measures)
    if not token.spelled:
        yield "identifier", _with_label(token, text)


def _stated_forms(token: Token) -> Iterator[Fact]:
    for form in token.forms or (token.text,):
        yield token.kind, form
        if token.kind == "date":
            year, month, day = (*form.split("-"), "")[:3]
            yield from (("date", f"{year}-{month}"), ("date", f"-{month}-{day}"))
            yield from (("number", int(part)) for part in (year, day) if part)
            if not year:
                yield "yearless", form
        elif token.kind == "address":
            # A page vouches for the site and the folders that it is in.
            yield from (("address", form[: cut.start()]) for cut in re.finditer(r"[/?#:]", form[:300]))
            yield "address", form.partition("@")[2]
        elif token.kind == "version":
            yield "written", form
        elif token.kind == "identifier" and (digits := re.search(r"-([0-9]{1,9})\Z", token.text)):
            yield "number", int(digits[1])


def sought(token: Token, text: str) -> Iterator[Fact]:
    """The facts of which any one supports this token of an answer."""
    value = token.value
    if value is None:
        for form in token.forms or (token.text,):
            yield "written" if token.kind == "version" else token.kind, form
    elif token.unit:
        for measure in token.unit.measures:
            yield measure.dimension, amount(value, measure)
            if measure.dimension == "temperature":
                yield "degrees", value
            elif measure.dimension == "degrees":
                yield "on a scale", value
        yield "bare", value
    else:
        yield "number", value
        if token.figure == (token.start, token.end):
            yield "written", token.text
        if label := _with_label(token, text):
            yield "identifier", label


class Facts:
    def __init__(self, raw: str) -> None:
        text = Text(raw)
        self.text = text.plain.text
        self.tokens = [*tokenise(self.text), *link_addresses(text)]
        self.stated = {fact for token in self.tokens for fact in stated(token, self.text)}

    def implies(self, token: Token, text: str) -> bool:
        """Whether a token that is not stated follows from what is."""
        stated = self.stated
        if token.parts:
            return all(("number", part) in stated for part in token.parts)
        if token.kind == "date":
            # A text names its year once, and from then on only days and months.
            year, _, rest = token.forms[0].partition("-")
            has_rest = ("yearless", f"-{rest}") in stated or (rest.isdigit() and int(rest) in self._months)
            return bool(year) and has_rest and ("number", int(year)) in stated
        return self._rounds_to(token, text)

    def _rounds_to(self, token: Token, text: str) -> bool:
        """Whether a number here comes to this one, where that is converted from another unit or said to be rough."""
        if token.value is None:
            return False
        rough = _ROUGHLY.search(text, max(token.start - 15, 0), token.start)
        if not rough and not token.unit:
            return False
        bounds = _rounding_bounds(token.value, _last_place(token, text, bool(rough)), rough and rough.lastgroup)
        for measure in token.unit.measures if token.unit else (_UNITLESS,):
            low, high = (amount(bound, measure) for bound in bounds)
            for other, amounts in self._amounts.get(measure.dimension, {}).items():
                index = bisect_left(amounts, low)
                if (rough or other != measure) and index < len(amounts) and amounts[index] <= high:
                    return True
        return False

    @cached_property
    def _amounts(self) -> dict[str, dict[Measure, list[Decimal]]]:
        amounts: dict[str, dict[Measure, list[Decimal]]] = defaultdict(lambda: defaultdict(list))
        for token in self.tokens:
            if token.value is not None and token.kind == "number":
                for measure in token.unit.measures if token.unit else (_UNITLESS,):
                    amounts[measure.dimension][measure].append(amount(token.value, measure))
        return {name: {measure: sorted(found) for measure, found in by.items()} for name, by in amounts.items()}

    @cached_property
    def _months(self) -> set[int]:
        """The months that are named with no year."""
        return {
            number
            for number, month in enumerate(MONTHS.split("|"), 1)
            if re.search(
                rf"(?i)\b(?:in|of|by|until|from|since|this|next|last) {month}\b(?!.{{0,6}}[0-9]{{4}})", self.text
            )
        }

    @cached_property
    def days(self) -> set[int]:
        return {day for entry in named_days(self.text) for day in entry.days}

    @cached_property
    def _timetable(self) -> list[Entry]:
        return list(timetable(self.text, self.tokens))

    @cached_property
    def days_by_hours(self) -> dict[tuple[str, str], set[int]]:
        """Each range of times, and its days: all seven where the document does not say."""
        days: dict[tuple[str, str], set[int]] = {}
        for entry in self._timetable:
            for reading in readings(entry):
                days.setdefault(reading, set()).update(entry.days or range(7))
        return days

    @cached_property
    def hours_by_day(self) -> dict[int, str]:
        return {day: self.text[entry.start : entry.end] for entry in reversed(self._timetable) for day in entry.days}

    @cached_property
    def timetabled(self) -> set[str]:
        return {time for hours in self.days_by_hours for time in hours}


def _last_place(token: Token, text: str, rough: bool) -> Decimal:
    """What the last digit that counts is worth: 0.1 in "2.5", and 100 in "about 1,800"."""
    decimals = len(text[token.figure[0] : token.figure[1]].partition(".")[2])
    if rough and not decimals and token.value:
        return EXACT.scaleb(1, EXACT.normalize(token.value).as_tuple().exponent)
    return EXACT.scaleb(token.scale, -decimals)


def _rounding_bounds(value: Decimal, place: Decimal, side: str | None) -> tuple[Decimal, Decimal]:
    reach = place if side else EXACT.multiply(place, Decimal("0.5"))
    slack = min(reach, EXACT.multiply(value.copy_abs(), _ROUNDING))
    low, high = EXACT.subtract(value, slack), EXACT.add(value, slack)
    return value if side == "above" else low, value if side == "below" else high


@cache
def facts_of(document: str) -> Facts:
    return Facts(document)
