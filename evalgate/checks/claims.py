"""The things in an answer that need a document behind them, and which of them have none."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate

from msgspec import Struct

from evalgate.checks.facts import Facts, facts_of, link_addresses, nouns_after, sought
from evalgate.checks.markers import numbering
from evalgate.checks.timetable import DAYS, named_days, readings, timetable
from evalgate.model import Subject
from evalgate.results import Span
from evalgate.text.numbers import Token, tokenise
from evalgate.text.views import View

_OUT_OF = re.compile(r"(?i)(?:[0-9]|stars?) out of \Z")
_SCALES = (5, 10, 100)
_PER_WEEK = re.compile(r"(?i) (?:a|per) week\b")
_DURATION = re.compile(r"(?i)\b(?:in|within|for|after|takes?|lasts?|about|only|just|than|to|is) \Z")
_SMALL_COUNT = 10


class Claim(Struct, frozen=True, gc=False):
    token: Token
    text: str
    span: Span  # in the raw answer
    identity: Hashable  # equal for two spellings of one claim
    nouns: tuple[str, ...] = ()
    day: int | None = None  # for weekly hours, a day that does not have them

    @property
    def qualifier(self) -> str:
        return "" if self.day is None else f" for {DAYS[self.day]}"


def unsupported_claims(subject: Subject, sources: Sequence[Facts], citations: list[Span]) -> list[Claim]:
    view = subject.text.plain
    text = view.text
    tokens = tokenise(text)
    missing = [token for token in tokens if token.kind != "implied"]
    links = list(link_addresses(subject.text))
    missing = list(_not_in(sources, missing, text))
    if (missing or links) and subject.question:
        question = [facts_of(subject.question)]
        missing, links = list(_not_in(question, missing, text)), list(_not_in(question, links, text))
    claims = [
        Claim(
            token, token.text, view.to_raw(token.start, token.end), next(sought(token, text)), nouns_after(token, text)
        )
        for token in missing
        if not _is_wording(token, text, sources)
    ]
    if claims:
        claims = list(_outside(claims, sorted((*citations, *numbering(subject.text)))))
    for token in _not_in(sources, links, text):
        claims.append(Claim(token, token.text, (token.start, token.end), next(sought(token, text))))
    return claims + list(_wrong_hours(view, tokens, sources))


def _not_in(sources: Sequence[Facts], tokens: list[Token], text: str) -> Iterator[Token]:
    return (token for token in tokens if not any(facts.supports(token, text) for facts in sources))


def _is_wording(token: Token, text: str, sources: Sequence[Facts]) -> bool:
    """Whether a number is the answer's own way of putting things, rather than a figure."""
    if token.value is None:
        return False
    if token.text.lower() == "one day":
        return not _DURATION.search(text, max(token.start - 10, 0), token.start)
    if token.unit:
        is_days_a_week = token.unit.name == "day" and _PER_WEEK.match(text, token.end)
        return bool(is_days_a_week) and any(len(facts.days) == token.value for facts in sources)
    if token.value in _SCALES and _OUT_OF.search(text, max(token.start - 13, 0), token.start):
        return True
    if not token.spelled or token.kind == "ordinal":
        return token.spelled
    # "Two ways" counts what the answer goes on to list, unless a document counts ways too.
    if token.value <= _SMALL_COUNT and token.value == int(token.value):
        nouns = nouns_after(token, text)[-1:]
        return token.value == 1 or not any(
            ("counted", noun.removesuffix("s")) in facts.stated for noun in nouns for facts in sources
        )
    return False


def _outside(claims: list[Claim], spans: list[Span]) -> Iterator[Claim]:
    reach = list(accumulate((end for _, end in spans), max))
    for claim in claims:
        start = claim.span[0]
        index = bisect_right(spans, start, key=lambda span: span[0])
        if not index or reach[index - 1] <= start:
            yield claim


def _wrong_hours(view: View, tokens: list[Token], sources: Sequence[Facts]) -> Iterator[Claim]:
    """Hours made of times from a document's timetable, but given for a day on which it has others or none."""
    entries = [entry for entry in timetable(view.text, tokens) if entry.days]
    if not entries:
        return
    known = {time for facts in sources for hours in facts.hours for time in hours}
    mentions = {mention.days for mention in named_days(view.text)}
    for entry in entries:
        opens, closes = entry.hours or ()
        listed = {day for facts in sources for hours in readings(entry) for day in facts.hours.get(hours, ())}
        wrong = entry.days - listed
        if not wrong or known.isdisjoint(opens.forms) or known.isdisjoint(closes.forms):
            continue
        if wrong != entry.days:
            # Right for some days. "Weekdays" promises no more, and a day that is singled out is an exception.
            singled_out = (days for days in mentions - entry.mentions if len(days) < len(entry.days))
            wrong = frozenset() if entry.loose else wrong.difference(*singled_out)
        if wrong:
            text, span = view.text[opens.start : closes.end], view.to_raw(opens.start, closes.end)
            yield Claim(opens, text, span, (opens.forms, closes.forms), day=min(wrong))
