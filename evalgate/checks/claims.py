"""The things in an answer that need a document behind them, and which of them have none."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate

from msgspec import Struct

from evalgate.checks.facts import Facts, facts_of, link_addresses, noun_after, sought
from evalgate.checks.markers import numbering
from evalgate.model import Subject
from evalgate.results import Span
from evalgate.text.numbers import Token, tokenise


class Claim(Struct, frozen=True, gc=False):
    token: Token
    text: str
    span: Span  # in the raw answer
    identity: Hashable  # equal for two spellings of one claim
    noun: str = ""


def unsupported_claims(subject: Subject, sources: Sequence[Facts], citations: list[Span]) -> list[Claim]:
    view = subject.text.plain
    text = view.text
    if subject.question:
        sources = [*sources, facts_of(subject.question)]

    def lacks_support(token: Token) -> bool:
        return not any(facts.supports(token, text) for facts in sources)

    tokens = tokenise(text)
    claims = [
        Claim(token, token.text, view.to_raw(token.start, token.end), next(sought(token, text)), noun_after(token, text))
        for token in tokens
        if _is_claim(token, text) and lacks_support(token)
    ]
    if claims:
        claims = list(_outside(claims, sorted((*citations, *numbering(subject.text)))))
    for token in filter(lacks_support, link_addresses(subject.text)):
        claims.append(Claim(token, token.text, (token.start, token.end), next(sought(token, text))))
    return claims


def _is_claim(token: Token, text: str) -> bool:
    if token.kind == "implied":
        return False
    if token.spelled and token.unit is None:
        return token.kind == "number" and token.value != 1
    return True


def _outside(claims: list[Claim], spans: list[Span]) -> Iterator[Claim]:
    reach = list(accumulate((end for _, end in spans), max))
    for claim in claims:
        start = claim.span[0]
        index = bisect_right(spans, start, key=lambda span: span[0])
        if not index or reach[index - 1] <= start:
            yield claim
