"""Markdown marks that a reader does not see: emphasis, code spans, link targets, escapes, heading and quote marks."""

import re

from evalgate.text.typography import Edit

_MARK = re.compile(
    r"""[*_`\[\\](?:
        (?<=\*)\**+ | (?<=_)_*+ | (?<=`)`*+ | (?<=\\)[*_`\[\]()\#.!$+\-<>|~]
        | (?<=\[)(?=[^\[\]]++(\]\((?:[^()\s]|\([^()\s]{0,200}+\)){0,2000}+(?:\ "[^"]{0,200}+")?\)))
    )""",
    re.VERBOSE,
)
# "> 5" is a comparison, not a quotation.
_LINE_MARKS = r"(?:(?:>(?! ?[\d=]) ?){1,8}|\#{1,6} )"
_GAP = re.compile(rf"\A\s*+{_LINE_MARKS}?|\s(?:(?:(?<=\n)|\s*+(?<=\n)){_LINE_MARKS}\s*+)++|\s++\Z|\s{{2,}}+|[^\S ]")


def gap_edits(text: str) -> list[Edit]:
    """Run the lines together: white space becomes one space, and takes heading and quote marks with it."""
    ends = (0, len(text))
    gaps = (gap.span() for gap in _GAP.finditer(text))
    return [(start, end, "" if start in ends or end in ends else " ") for start, end in gaps if start < end]


def mark_edits(text: str) -> list[Edit]:
    """Marks go only in pairs, so `5 * 3`, `2**3` and `snake_case` stay as they are."""
    edits: list[Edit] = []
    unclosed: dict[str, list[Edit]] = {"*": [], "_": []}
    position = target_start = target_end = 0
    unpaired_ticks: set[str] = set()
    while found := _MARK.search(text, position):
        start, position = found.span()
        mark = text[start]
        if target_start <= start < target_end:
            position = target_end
        elif mark == "[":
            target_start, target_end = found.span(1)
            edits += (start, position, ""), (target_start, target_end, "")
        elif mark == "\\":
            edits.append((start, start + 1, ""))
        elif mark == "`":
            ticks = found[0]
            close = -1 if len(ticks) > 3 or ticks in unpaired_ticks else text.find(ticks, position)
            if close < 0:
                unpaired_ticks.add(ticks)
            elif not start < target_start < close:
                edits += (start, position, ""), (close, close + len(ticks), "")
                position = close + len(ticks)
        else:
            _pair_emphasis(text, start, position, unclosed[mark], edits)
    edits.sort()
    return edits


def _pair_emphasis(text: str, start: int, end: int, unclosed: list[Edit], edits: list[Edit]) -> None:
    before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
    if before.isalnum() and after.isalnum():
        is_arithmetic = end - start == 1 or after.isdigit()
        if is_arithmetic or text[start] == "_":
            return
    if unclosed and not before.isspace() and not (before in "([\"'" and after.isalnum()):
        edits.append((start, end, ""))
        opener = unclosed.pop()
        edits.append(opener)
        # One run may close two marks (`**a *b***`), or only part of one (`***a** b*`).
        surplus = (end - start) - (opener[1] - opener[0])
        if surplus > 0 and unclosed:
            edits.append(unclosed.pop())
        elif surplus < 0:
            edits[-1] = (opener[0] - surplus, opener[1], "")
            unclosed.append((opener[0], opener[0] - surplus, ""))
    elif not after.isspace() and not (before.isdigit() or before == ")"):
        unclosed.append((start, end, ""))
