"""The things in an answer that need a document behind them, and which of them have none."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, repeat

from msgspec import Struct

from evalgate.checks.facts import Facts, facts_of, link_addresses, nouns_after, sought
from evalgate.checks.markers import Citation, numbered_links, numbering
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


def unsupported_claims(subject: Subject, sources: Sequence[Facts], citations: list[Citation]) -> list[Claim]:
    view = subject.text.plain
    text = view.text
    tokens = tokenise(text)

    def unsupported(tokens: Iterable[Token]) -> list[Token]:
        missing = _not_in(sources, tokens, text)
        return _not_in([facts_of(subject.question)], missing, text) if missing and subject.question else missing

    is_marker = _covered_by(chain(numbering(subject.text), (mark.span for mark in citations if mark.view is view)))
    claims = [
        _claim(token, view.to_raw(token.start, token.end), text)
        for token in unsupported(token for token in tokens if token.kind != "implied" and not is_marker(token.start))
        if not _is_wording(token, text, sources)
    ]
    if "](" in subject.text.raw:
        is_marker = _covered_by(chain(numbered_links(subject.text), (mark.raw_span() for mark in citations)))
        claims = [claim for claim in claims if not is_marker(claim.span[0])]
        links = unsupported(link_addresses(subject.text))
        claims += [_claim(token, (token.start, token.end), text) for token in links]
    return claims + list(_wrong_hours(view, tokens, sources))


def _claim(token: Token, span: Span, text: str) -> Claim:
    return Claim(token, token.text, span, next(sought(token, text)), nouns_after(token, text))


def _not_in(sources: Sequence[Facts], tokens: Iterable[Token], text: str) -> list[Token]:
    stated, missing = [facts.stated for facts in sources], []
    for token in tokens:
        for fact in sought(token, text):
            if any(map(set.__contains__, stated, repeat(fact))):
                break
        else:
            if not any(facts.implies(token, text) for facts in sources):
                missing.append(token)
    return missing


def _covered_by(spans: Iterable[Span]) -> Callable[[int], bool]:
    return {at for span in spans for at in range(*span)}.__contains__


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


def _wrong_hours(view: View, tokens: list[Token], sources: Sequence[Facts]) -> Iterator[Claim]:
    """Hours made of times from a document's timetable, but given for a day on which it has others or none."""
    entries = [entry for entry in timetable(view.text, tokens) if entry.days]
    if not entries:
        return
    mentions = {mention.days for mention in named_days(view.text)}
    for entry in entries:
        opens, closes = entry.hours or ()
        listed = {day for facts in sources for hours in readings(entry) for day in facts.days_by_hours.get(hours, ())}
        wrong = entry.days - listed
        if not wrong or any(
            all(facts.timetabled.isdisjoint(end.forms) for facts in sources) for end in (opens, closes)
        ):
            continue
        if wrong != entry.days:
            # Right for some days. "Weekdays" promises no more, and a day that is singled out is an exception.
            singled_out = (days for days in mentions - entry.mentions if len(days) < len(entry.days))
            wrong = frozenset() if entry.loose else wrong.difference(*singled_out)
        if wrong:
            text, span = view.text[opens.start : closes.end], view.to_raw(opens.start, closes.end)
            yield Claim(opens, text, span, (opens.forms, closes.forms), day=min(wrong))
