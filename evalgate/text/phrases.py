"""Plain phrases, found as whole words and whole numbers."""

import re
from functools import lru_cache

from evalgate.text.digits import NUMBER_END, NUMBER_START
from evalgate.text.matching import Matcher
from evalgate.text.regex import regex_of
from evalgate.text.views import Text

# Scripts that put no space between words, or none before a particle: Thai, Chinese, Japanese, Korean.
_UNSPACED = "\u0e01-\u0e5b\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_WORD = rf"[^\W{_UNSPACED}]"


@lru_cache(256)
def phrase_matcher(phrase: str, case_sensitive: bool) -> Matcher:
    if not any(map(str.isalnum, phrase)):
        return Matcher(None, regex_of(re.escape(phrase), case_sensitive, phrase))
    text = Text(phrase)
    forms = dict.fromkeys(view.text for view in (text.flowed, text.plain, text.digits))
    regex = regex_of("|".join(map(_whole, forms)), case_sensitive, phrase)
    return Matcher(regex, looks_around=True, whole_numbers=True)


def _whole(form: str) -> str:
    before = f"(?<!{_WORD})" if re.match(_WORD, form[0]) else ""
    after = f"(?!{_WORD})" if re.match(_WORD, form[-1]) else ""
    # 10 is not in 10:30 or 10/3, but 10.0.0.1 is in 10.0.0.1:8080.
    is_dotted = "." in form
    if form[0].isdecimal():
        before += NUMBER_START if is_dotted else rf"{NUMBER_START}(?<!\d[:/])"
    if form[-1].isdecimal():
        after += NUMBER_END if is_dotted else rf"{NUMBER_END}(?![:/]\d)"
    elif after:
        after += r"(?!'t\b)"  # "can" is not in "can't"
    pieces = re.split(r"(?<![\d.,])([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{3,})(?!,?\d)", form)
    body = "".join(_grouped(piece) if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
    return before + body + after


def _grouped(number: str) -> str:
    """A pattern for the number with or without its thousands separators."""
    digits = number.replace(",", "")
    return ",?".join(digits[max(end - 3, 0) : end] for end in range(len(digits) % 3 or 3, len(digits) + 1, 3))
