"""`must` and `must_not`: regular expressions."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate, chain
from typing import Any

from evalgate.checks import as_list
from evalgate.checks.wording import entries, marked, qualified
from evalgate.errors import quote
from evalgate.model import Check, Subject
from evalgate.results import Failure, Span
from evalgate.text.matching import Hit
from evalgate.text.patterns import pattern_matcher
from evalgate.text.regex import validate
from evalgate.text.typography import is_blank
from evalgate.text.views import Text
from evalgate.text.wording import in_words

_UNSEEN_EDGES = "*_` \t\r\n"


class Must(Check, frozen=True, gc=False):
    kind = "must"

    pattern: str
    case_sensitive: bool = False
    verbatim: bool = False

    def grade(self, subject: Subject) -> Failure | None:
        if pattern_matcher(self.pattern, self.case_sensitive, self.verbatim).found(subject.text, is_likely=True):
            return None
        words = in_words(self.pattern)
        lack = f"Does not say {words}" if words else f"Has nothing that matches {quote(self.pattern)}"
        return self.fail(f"{qualified(lack, self.case_sensitive, self.verbatim)}.")

    def evidence(self, subject: Subject) -> tuple[Span, ...]:
        return marked(pattern_matcher(self.pattern, self.case_sensitive, self.verbatim).spans(subject.text))

    def options(self) -> str:
        return qualified(self.pattern, self.case_sensitive, self.verbatim)


class MustNot(Check, frozen=True, gc=False):
    kind = "must_not"
    forbids = True

    pattern: str
    case_sensitive: bool = False
    unless: tuple[str, ...] = ()
    verbatim: bool = False

    def grade(self, subject: Subject) -> Failure | None:
        text = subject.text
        matcher = pattern_matcher(self.pattern, self.case_sensitive, self.verbatim)
        if not matcher.found(text):
            return None
        hits = self._unexcused(matcher.hits(text), text) if self.unless else matcher.hits(text)
        first = next(hits, None)
        if first is None:
            return None
        said = " ".join(first.words.split())
        fault = f"Matches {quote(self.pattern)}" if is_blank(said) else f"Says {quote(said)}"
        return self.fail(f"{fault}, which is forbidden.", marked(hit.span for hit in chain([first], hits)))

    def _unexcused(self, hits: Iterator[Hit], text: Text) -> Iterator[Hit]:
        """Both are compared in the raw text, so it does not matter which view found either."""
        matchers = (pattern_matcher(excuse, self.case_sensitive, self.verbatim) for excuse in self.unless)
        excuses = sorted(span for matcher in matchers for span in matcher.spans(text))
        starts = [start for start, _ in excuses]
        reach = list(accumulate((end for _, end in excuses), max))
        for hit in hits:
            written = text.raw[slice(*hit.span)]
            seen = written.strip(_UNSEEN_EDGES) or written
            start = hit.span[0] + written.index(seen)
            index = bisect_right(starts, start) - 1
            if index < 0 or reach[index] < start + len(seen):
                yield hit

    def options(self) -> str:
        return qualified(
            self.pattern + "".join(f" (unless {one})" for one in self.unless), self.case_sensitive, self.verbatim
        )


def build_must(value: Any, case: Mapping[str, Any]) -> Iterator[Check]:
    for pattern, case_sensitive, verbatim, _ in entries(value, case, "pattern"):
        validate(pattern)
        yield Must(pattern, case_sensitive, verbatim)


def build_must_not(value: Any, case: Mapping[str, Any]) -> Iterator[Check]:
    for pattern, case_sensitive, verbatim, given in entries(value, case, "pattern"):
        validate(pattern)
        unless = () if given is None else tuple(sorted(set(map(str, as_list(given)))))
        for excuse in unless:
            validate(excuse)
        yield MustNot(pattern, case_sensitive, unless, verbatim)
