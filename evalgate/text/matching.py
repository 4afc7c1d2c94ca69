"""Searching an answer's views, and saying where in the raw text the hits are."""

import re
from collections.abc import Iterator
from itertools import starmap, zip_longest

from msgspec import Struct

from evalgate.text.accelerator import detector
from evalgate.text.regex import Regex
from evalgate.text.views import Span, Text, View

_asks_for_digits = detector(r"\\d|(?<![{,0-9])[0-9]")
_splits_words = detector(r"[a-zA-Z)][*_`\[]++[a-zA-Z]|\)[a-zA-Z]")

_ONE_GROUP = re.compile(r"(?:\\b)?\((?:\?:)?([^()?]*)\)(?:\\b)?")
# What a plain pattern has beside its required letters. A bar that is left stands between its top branches.
_VAGUE = re.compile(r"\\.|\[(?:\\.|[^\]])*\]|\((?:\\.|[^()\[])*+\)|[a-z][?*{]|[^a-z|(]")


class Hit(Struct, frozen=True, gc=False):
    span: Span  # in the raw text
    words: str  # as a reader sees them


class Matcher(Struct, gc=False):
    """A pattern or phrase, ready for answers."""

    regex: Regex | None  # for the normalised views; None when it is about the characters themselves
    raw: Regex | None = None  # for the raw text, when it names characters that the views replace
    keeps_lines: bool = False
    looks_around: bool = False  # a hit depends on its neighbours, which later views show better
    whole_numbers: bool = False  # "five" is not in "twenty-five"
    _digits: bool | None = None
    _needles: list[str] | None = None

    def found(self, text: Text) -> bool:
        """Whether there are `hits`. Most answers are settled by their first view, with no need to make the rest."""
        regex, view = self.regex, text.folded
        if regex is None or self.raw is not None or self.keeps_lines or self.looks_around:
            return next(self._search(text), None) is not None
        if regex.search(view):
            return True
        if self._digits is None:
            self._digits = _asks_for_digits(regex.source)
        if not text.is_bare:
            if self._lacks_words(regex, view):
                return False
            flowed, plain = text.flowed, text.plain
            if (plain is not flowed and regex.search(plain)) or (flowed is not view and regex.search(flowed)):
                return True
        if not self._digits or (digits := text.digits) is text.plain:
            return False
        return not all(starmap(digits.splits_edit, regex.spans(digits)))

    def hits(self, text: Text) -> Iterator[Hit]:
        """The hits of each view in turn, so one stretch of text may come several times."""
        for view, span, is_digits in self._search(text):
            if is_digits and view.source is not None:
                view, span = view.source, view.to_source(*span)
            yield Hit(view.to_raw(*span), view.text[slice(*span)])

    def spans(self, text: Text) -> Iterator[Span]:
        return (hit.span for hit in self.hits(text))

    def _lacks_words(self, regex: Regex, view: View) -> bool:
        """Later views make no new words, unless Markdown splits one."""
        if regex.code is None or not view.suits_accelerator:
            return False
        if self._needles is None:
            self._needles = _needles(regex.source)
        return not any(map(view.text.lower().__contains__, self._needles)) and not _splits_words(view.text)

    def _search(self, text: Text) -> Iterator[tuple[View, Span, bool]]:
        if self.raw is not None:
            raw = View(text.raw)
            yield from ((raw, span, False) for span in self.raw.spans(raw))
        regex = self.regex
        if regex is None:
            return
        if self.keeps_lines:
            text = text.lined
        digits = text.digits if _asks_for_digits(regex.source) and text.digits is not text.plain else None
        views = list(dict.fromkeys((text.folded, text.flowed, text.plain, digits or text.plain)))
        for view, following in zip_longest(views, views[1:]):
            for start, end in regex.spans(view):
                if digits is not None and view is digits and digits.splits_edit(start, end):
                    continue
                if self.looks_around and following is not None:
                    # A hit that the next view leaves as it is will be judged there.
                    changes = following.changes(start, end)
                    if not changes:
                        continue
                    if self.whole_numbers and following is digits and (changes[0][0] < start or changes[-1][1] > end):
                        continue
                yield view, (start, end), view is digits


def _needles(pattern: str) -> list[str]:
    """Runs of letters, of which every match of this plain pattern holds one. An empty one rules nothing out."""
    words = pattern.replace(r"\b", " ").lower().split()
    if all(map(str.isalpha, words)):
        return [max(words, key=len, default="")]
    group = _ONE_GROUP.fullmatch(pattern)
    letters = _VAGUE.sub(" ", (group[1] if group else pattern).lower())
    if "(" in letters:
        return [""]
    return [max(branch.split(), key=len, default="") for branch in letters.split("|")]
