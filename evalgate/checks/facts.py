"""What a document states, in a form that an answer's tokens can be looked up in."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator
from decimal import Decimal
from functools import cache, cached_property

from evalgate.text.numbers import Token, tokenise
from evalgate.text.numbers.tokens import EXACT
from evalgate.text.numbers.units import Measure
from evalgate.text.views import Text

Fact = tuple[str, Hashable]

_NEXT_WORD = re.compile(r"\+?[ -]([A-Za-z]{1,30})")
_LAST_WORD = re.compile(r"([A-Za-z]{1,30})[ #-]{1,2}\Z")
_LINK_TARGET = re.compile(r"\]\(([^()\s]{1,2000}+)")
_NOT_NOUNS = frozenset(
    "a an and are as at but by each for from i if in is it of on or out per so than that the then to until was"  # noqa: SIM905
    " were when which while with".split()
)


def noun_after(token: Token, text: str) -> str:
    """What a number counts, in the singular: "port" for "4 ports"."""
    word = _NEXT_WORD.match(text, token.end)
    noun = word[1].lower() if word else ""
    return "" if noun in _NOT_NOUNS else noun.removesuffix("s")


def _with_label(token: Token, text: str) -> str:
    """"WPA 3" as the identifier it may be."""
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
    elif token.kind != "implied" and not noun_after(token, text):
        yield "bare", value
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

    def supports(self, token: Token, text: str) -> bool:
        stated = self.stated
        if not stated.isdisjoint(sought(token, text)):
            return True
        if token.parts:
            return all(("number", part) in stated for part in token.parts)
        if token.kind == "date":
            year, _, rest = token.forms[0].partition("-")
            return bool(year) and ("yearless", f"-{rest}") in stated and ("number", int(year)) in stated
        return self._converts_to(token, text)

    def _converts_to(self, token: Token, text: str) -> bool:
        """Whether an amount in another unit comes to this one, when rounded to the digits that it shows."""
        if token.unit is None or token.value is None:
            return False
        half_step = EXACT.scaleb(5 * token.scale, -len(text[token.figure[0] : token.figure[1]].partition(".")[2]) - 1)
        slack = min(half_step, EXACT.multiply(token.value.copy_abs(), Decimal("0.05")))
        for measure in token.unit.measures:
            low, high = (amount(EXACT.add(token.value, step), measure) for step in (-slack, slack))
            for other, amounts in self._amounts.get(measure.dimension, {}).items():
                index = bisect_left(amounts, low)
                if other != measure and index < len(amounts) and amounts[index] <= high:
                    return True
        return False

    @cached_property
    def _amounts(self) -> dict[str, dict[Measure, list[Decimal]]]:
        amounts: dict[str, dict[Measure, list[Decimal]]] = defaultdict(lambda: defaultdict(list))
        for token in self.tokens:
            if token.unit and token.value is not None:
                for measure in token.unit.measures:
                    amounts[measure.dimension][measure].append(amount(token.value, measure))
        return {name: {measure: sorted(found) for measure, found in by.items()} for name, by in amounts.items()}


@cache
def facts_of(document: str) -> Facts:
    return Facts(document)
