"""Searching an answer's views, and saying where in the raw text the hits are."""

from collections.abc import Iterator
from itertools import zip_longest

from evalgate.text.accelerator import detector
from evalgate.text.regex import Regex
from evalgate.text.views import Span, Text, View

_asks_for_digits = detector(r"\\d|(?<![{,0-9])[0-9]")


class Matcher:
    """A pattern or phrase, ready for answers."""

    __slots__ = ("keeps_lines", "looks_around", "raw", "regex", "whole_numbers")

    def __init__(
        self,
        regex: Regex | None,
        raw: Regex | None = None,
        keeps_lines: bool = False,
        looks_around: bool = False,
        whole_numbers: bool = False,
    ) -> None:
        self.regex = regex  # for the normalised views; None when it is about the characters themselves
        self.raw = raw  # for the raw text, when it names characters that the views replace
        self.keeps_lines = keeps_lines
        self.looks_around = looks_around  # a hit depends on its neighbours, which later views show better
        self.whole_numbers = whole_numbers  # "five" is not in "twenty-five"

    def found(self, text: Text) -> bool:
        return next(self._hits(text), None) is not None

    def spans(self, text: Text) -> Iterator[Span]:
        """The hits of each view in turn, so one stretch of text may come several times."""
        return (view.to_raw(*span) for view, span in self._hits(text))

    def _hits(self, text: Text) -> Iterator[tuple[View, Span]]:
        if self.raw is not None:
            raw = View(text.raw)
            yield from ((raw, span) for span in self.raw.spans(raw))
        regex = self.regex
        if regex is None:
            return
        if self.keeps_lines:
            text = text.lined
        digits = text.digits if _asks_for_digits(regex.source) and text.digits is not text.plain else None
        views = list(dict.fromkeys((text.folded, text.flowed, text.plain, digits or text.plain)))
        for view, following in zip_longest(views, views[1:]):
            for start, end in regex.spans(view):
                if view is digits and view.splits_edit(start, end):
                    continue
                if self.looks_around and following is not None:
                    # A hit that the next view leaves as it is will be judged there.
                    changes = following.changes(start, end)
                    if not changes:
                        continue
                    if self.whole_numbers and following is digits and (changes[0][0] < start or changes[-1][1] > end):
                        continue
                yield view, (start, end)
