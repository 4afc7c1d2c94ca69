"""`must` and `must_not`: regular expressions."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from evalgate.checks import as_list
from evalgate.checks.wording import entries, marked, with_case
from evalgate.errors import quote
from evalgate.model import Check, Subject
from evalgate.results import Failure, Span
from evalgate.text.patterns import pattern_matcher
from evalgate.text.regex import validate
from evalgate.text.views import Text
from evalgate.text.wording import in_words

_UNSEEN_EDGES = "*_` \t\r\n"


class Must(Check, frozen=True, gc=False):
    kind = "must"

    pattern: str
    case_sensitive: bool = False

    def grade(self, subject: Subject) -> Failure | None:
        if pattern_matcher(self.pattern, self.case_sensitive).found(subject.text):
            return None
        words = in_words(self.pattern)
        lack = f"Does not say {words}" if words else f"Has nothing that matches {quote(self.pattern)}"
        return self.fail(f"{with_case(lack, self.case_sensitive)}.")

    def evidence(self, subject: Subject) -> tuple[Span, ...]:
        return marked(pattern_matcher(self.pattern, self.case_sensitive).spans(subject.text))

    def options(self) -> str:
        return with_case(self.pattern, self.case_sensitive)


class MustNot(Check, frozen=True, gc=False):
    kind = "must_not"
    forbids = True

    pattern: str
    case_sensitive: bool = False
    unless: tuple[str, ...] = ()

    def grade(self, subject: Subject) -> Failure | None:
        text = subject.text
        matcher = pattern_matcher(self.pattern, self.case_sensitive)
        if not matcher.found(text):
            return None
        spans = marked(self._unexcused(matcher.spans(text), text) if self.unless else matcher.spans(text))
        if not spans:
            return None
        said = " ".join(text.raw[slice(*spans[0])].split())
        if not said:
            return self.fail(f"Matches {quote(self.pattern)}, which is forbidden.", spans)
        return self.fail(f"Says {quote(said)}, which is forbidden.", spans)

    def _unexcused(self, hits: Iterator[Span], text: Text) -> Iterator[Span]:
        """Both are compared in the raw text, so it does not matter which view found either."""
        excuses = sorted(span for one in self.unless for span in pattern_matcher(one, self.case_sensitive).spans(text))
        starts = [start for start, _ in excuses]
        reach = list(accumulate((end for _, end in excuses), max))
        for start, end in hits:
            hit = text.raw[start:end]
            seen = hit.strip(_UNSEEN_EDGES) or hit
            seen_start = start + hit.index(seen)
            index = bisect_right(starts, seen_start) - 1
            if index < 0 or reach[index] < seen_start + len(seen):
                yield start, end

    def options(self) -> str:
        return with_case(self.pattern + "".join(f" (unless {one})" for one in self.unless), self.case_sensitive)


def build_must(value: Any, case: Mapping[str, Any]) -> Iterator[Check]:
    for pattern, case_sensitive, _ in entries(value, case, "pattern"):
        validate(pattern)
        yield Must(pattern, case_sensitive)


def build_must_not(value: Any, case: Mapping[str, Any]) -> Iterator[Check]:
    for pattern, case_sensitive, options in entries(value, case, "pattern"):
        unless = tuple(sorted(set(map(str, as_list(options.get("unless", []))))))
        for source in (pattern, *unless):
            validate(source)
        yield MustNot(pattern, case_sensitive, unless)
