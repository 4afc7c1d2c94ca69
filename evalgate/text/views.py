"""An answer's raw text, with normalised views beside it.

Each view is made from the one before, when first needed: typography, then line breaks, Markdown and number words.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence

from evalgate.text import markdown, typography
from evalgate.text.accelerator import detector
from evalgate.text.digits import digit_edits
from evalgate.text.typography import Edit

Span = tuple[int, int]

_has_gaps = detector(r"[^\S ]|[\x1c-\x1f]|  |\A[ >#]| \z")


class View:
    """A text that is some edits away from its source, and can say where its parts came from."""

    __slots__ = ("_edits", "_find_edits", "_starts", "source", "suits_accelerator", "text")

    def __init__(
        self, text: str, source: "View | None" = None, find_edits: Callable[[str], Iterable[Edit]] | None = None
    ) -> None:
        self.text = text
        self.source = source
        self.suits_accelerator: bool | None = None  # the regex front finds out
        self._find_edits = find_edits
        self._edits: Sequence[Edit] | None = None
        self._starts: list[int] | None = None

    def edited(self, edits: Sequence[Edit]) -> "View":
        if not edits:
            return self
        text, parts, position = self.text, [], 0
        for start, end, new in edits:
            parts += text[position:start], new
            position = end
        parts.append(text[position:])
        view = View("".join(parts), self)
        view._edits = edits
        return view

    def edits(self) -> Sequence[Edit]:
        """What turned the source into this view, in order."""
        if self._edits is None:
            self._edits = list(self._find_edits(self.source.text)) if self.source and self._find_edits else ()
        return self._edits

    def changes(self, start: int, end: int) -> Sequence[Edit]:
        """The edits that overlap this span of the source."""
        edits = self.edits()
        first = bisect_right(edits, start, key=lambda edit: edit[1])
        return edits[first : bisect_left(edits, (end,), first)]

    def splits_edit(self, start: int, end: int) -> bool:
        """Whether this span starts or ends in the middle of a replacement."""
        edits, starts = self.edits(), self._edit_starts()
        before = ((bisect_left(starts, position) - 1, position) for position in (start, end))
        return any(index >= 0 and position < starts[index] + len(edits[index][2]) for index, position in before)

    def to_source(self, start: int, end: int) -> Span:
        """A span that covers part of a replacement maps to all that was replaced."""
        edits, starts = self.edits(), self._edit_starts()
        if (index := bisect_right(starts, start) - 1) >= 0:
            old_start, old_end, new = edits[index]
            past = start - starts[index] - len(new)
            start = old_start if past < 0 else old_end + past
        if (index := bisect_left(starts, end) - 1) >= 0:
            _, old_end, new = edits[index]
            end = old_end + max(end - starts[index] - len(new), 0)
        return start, max(start, end)

    def to_raw(self, start: int, end: int) -> Span:
        view = self
        while view.source is not None:
            start, end = view.to_source(start, end)
            view = view.source
        return start, end

    def _edit_starts(self) -> list[int]:
        """Where each replacement stands in this view."""
        if self._starts is None:
            self._starts, shift = [], 0
            for start, end, new in self.edits():
                self._starts.append(start + shift)
                shift += len(new) - (end - start)
        return self._starts


class Text:
    """Case is kept in every view. A step that changes nothing gives the view before it."""

    __slots__ = ("_digits", "_flowed", "_lined", "_plain", "folded", "raw")

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self.folded = View(raw) if raw.isascii() and "\r" not in raw else _fold(raw)
        self._flowed: View | None = None
        self._plain: View | None = None
        self._digits: View | None = None
        self._lined: Text | None = None

    def is_blank(self) -> bool:
        return not "!" <= self.raw[:1] <= "~" and typography.is_blank(self.raw)

    @property
    def flowed(self) -> View:
        """`folded`, on one line with single spaces."""
        if self._flowed is None:
            view = self.folded
            self._flowed = view.edited(markdown.gap_edits(view.text)) if _has_gaps(view.text) else view
        return self._flowed

    @property
    def plain(self) -> View:
        """`flowed`, without Markdown: what a reader sees."""
        if self._plain is None:
            view = self.flowed
            text = view.text
            marked = "*" in text or "_" in text or "`" in text or "[" in text or "\\" in text
            self._plain = view.edited(markdown.mark_edits(text)) if marked else view
        return self._plain

    @property
    def digits(self) -> View:
        """`plain`, with number words as digits."""
        if self._digits is None:
            self._digits = self.plain.edited(digit_edits(self.plain.text))
        return self._digits

    @property
    def lined(self) -> "Text":
        """The same text, with its line breaks kept in every view."""
        if self._lined is None:
            self._lined = Text("")
            self._lined.raw = self.raw
            self._lined.folded = self._lined._flowed = self.folded
        return self._lined


def _fold(raw: str) -> View:
    view, folded = View(raw), typography.fold(raw)
    if folded != raw:
        view = View(folded, view, typography.fold_edits)
    if not unicodedata.is_normalized("NFC", folded):
        view = view.edited(list(typography.accent_edits(folded)))
    return view
