"""What an answer says about itself: its citations, and the numbers on its lists and steps."""

import re
from collections.abc import Iterator

from evalgate.model import Subject
from evalgate.results import Span
from evalgate.text.scanner import Scanner
from evalgate.text.views import Text

_SOURCE = r"(?:source|passage|document|doc|context|reference|ref|citation|excerpt|snippet|chunk|footnote)s?"
_BRACKETS = re.compile(r"\[\^?([^\[\]]{1,300}+)\]|【([^【】]{1,300}+)】|\(([^()]{1,300}+)\)")
_SOURCE_LABEL = re.compile(rf"(?i)(?:see )?(?:{_SOURCE}|cite|id)(?: id)?(?: ?[:#=] ?| )|see ")

_MORE = r"(?:(?:, ?|,? (?:and|or|to|&) | ?- ?)\d\d?\b(?![.,:]\d)){0,20}"
_NUMBERING = Scanner(
    rf"\[\^?\d\d?{_MORE}\]|\[{_SOURCE}[ _-]?\d\d?\]"
    rf"|\b(?:{_SOURCE}|steps?) ?#?(?:\d\d?|one|two|three|four|five)\b(?![.,]\d)(?:(?<=\d){_MORE})?"
    r"|\b(?:method|option|tip|part|example|point|reason|way|review|question) #?\d\d?(?=[:.)] | - )"
    r"|(?<![^ (])(?<item>\d\d?)(?=[.)] \S)"
)


def inline_citations(subject: Subject) -> Iterator[tuple[str, Span]]:
    """Each known document that a marker names: `[setup]`, `[^setup]`, `[setup, faq]`, `(source: setup)`."""
    view, retrieved = subject.text.flowed, subject.answer.retrieved or ()
    known = None
    for marker in _BRACKETS.finditer(view.text):
        known = known or set(retrieved)
        content = marker[marker.lastindex or 0].strip()
        labelled = _SOURCE_LABEL.match(content)
        for name in _names(content):
            # Round brackets also hold asides, so "(reset)" and "(2)" are citations only with a label.
            if marker[3] and not labelled and (name.isalpha() or name.isdigit()):
                continue
            # "[2]" may be a place in the ranking rather than an id.
            is_place = name.isdigit() and len(name) < 3 and int(name) <= len(retrieved)
            if name in known or (not is_place and name in subject.context.documents):
                yield name, view.to_raw(*marker.span())


def _names(content: str) -> dict[str, None]:
    names = {content: None}
    for part in re.split(r"[,;]| and ", content):
        part = part.strip(" *`\"'")
        label = _SOURCE_LABEL.match(part)
        names |= {part: None, part[label.end() if label else 0 :].strip(" *`\"'"): None}
    return names


def numbering(text: Text) -> Iterator[Span]:
    """List numbers, "step 2", "passage 3" and "[1]", as spans of the raw text."""
    view, last_item = text.plain, 0
    for found in _NUMBERING.scan(view.text):
        span = view.to_raw(found.start, found.end)
        if item := found["item"]:
            if not _is_list_item(text, found.start, span[0], int(item) <= last_item + 1):
                continue
            last_item = max(last_item, int(item))
        yield span
    if "](" in text.raw or "【" in text.raw:  # `[1](link)` has lost its brackets in the plain view
        yield from (marker.span() for marker in re.finditer(r"\[\^?\d\d?\]|【[^【】]{1,100}+】", text.raw))


def _is_list_item(text: Text, start: int, raw_start: int, in_sequence: bool) -> bool:
    """Two signs of three: it starts a line, it follows a pause, and it comes next in the count."""
    starts_line = text.raw[max(raw_start - 24, 0) : raw_start].rstrip(" \t\xa0*_#>-(")[-1:] in "\n\r"
    before = text.plain.text[max(start - 5, 0) : start]
    follows_pause = before.rstrip()[-1:] in ".:;!?,(" or before == " and "
    return starts_line + follows_pause + in_sequence >= 2
