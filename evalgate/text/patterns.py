"""Users' patterns, normalised as answers are."""

import re
from functools import lru_cache

from evalgate.errors import CheckError
from evalgate.text import syntax
from evalgate.text.digits import NUMBER_END, NUMBER_START, digit_edits
from evalgate.text.matching import Matcher
from evalgate.text.regex import Regex, compile_pattern
from evalgate.text.views import Text


@lru_cache(256)
def pattern_matcher(source: str, case_sensitive: bool) -> Matcher:
    """The pattern must have passed `regex.validate`."""
    parts = list(syntax.parts(source))
    if not any(map(_is_wording, parts)):
        return Matcher(None, Regex(source, case_sensitive, source))
    names_characters = not source.isascii() or any(kind == "code" for kind, _ in parts)
    keeps_lines = re.search(r"\n|\\n|\(\?[a-z]*m", source) is not None
    return Matcher(
        _normalised(parts, source, case_sensitive),
        Regex(source, case_sensitive, source) if names_characters else None,
        keeps_lines,
        looks_around=any(part in (("look", "(?!"), ("look", "(?<!")) for part in parts) and "\\*" not in source,
    )


def _is_wording(part: tuple[str, str]) -> bool:
    kind, text = part
    if kind == "set":
        text = "" if text.startswith("[^") else re.sub(r"\\(?:[xuU][0-9a-fA-F]+|[^dw])", "", text)
    return text in (r"\d", r"\w") or (kind in ("text", "set") and any(map(str.isalnum, text)))


def _normalised(parts: list[tuple[str, str]], source: str, case_sensitive: bool) -> Regex:
    normal = "".join(_normal_text(text) if kind == "text" else text for kind, text in parts)
    regex = Regex(normal, case_sensitive, source)
    if normal != source and not regex.is_plain:
        try:
            compile_pattern(normal, case_sensitive)
        except CheckError:  # a look-behind has one width, so it cannot take "ten" or 10
            return Regex(source, case_sensitive, source)
    return regex


def _normal_text(text: str) -> str:
    folded = Text(text).folded.text
    pieces, position = [], 0
    for start, end, digits in digit_edits(folded):
        either = f"(?:{_escape(folded[start:end])}|{NUMBER_START}{_escape(digits)}{NUMBER_END})"
        pieces += _escape(folded[position:start]), either
        position = end
    normal = "".join(pieces) + _escape(folded[position:])
    # One character may become none or three, and a repeat may follow it.
    return f"(?:{normal})" if len(text) == 1 and len(folded) != 1 else normal


def _escape(text: str) -> str:
    """Unlike `re.escape`, this leaves spaces to mean what they did in a verbose pattern."""
    return re.sub(r"[\\\[()|.^$*+?{]", r"\\\g<0>", text)
