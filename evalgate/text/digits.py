"""Number words as digits, in answers and in what is looked for."""

import re

from evalgate.text.number_words import find_number_words
from evalgate.text.typography import Edit

# Around digits that stand for a whole number: no more of the number on either side, and no minus sign.
NUMBER_START = r"(?<!\d)(?<!\d[.,])(?<!\W[-.])(?<!^[-.])"
NUMBER_END = r"(?![.,]?\d)"

_PRONOUN = (
    r"(?i)(?:(?<=\bno[ -])|(?<=\b(?:the|any) )|(?<=\b(?:this|that|each) )|(?<=\b(?:which|every) ))one"
    r"|one(?= of\b| another\b|'s\b)"
)


def digit_edits(text: str) -> list[Edit]:
    return [
        (start, end, str(value))
        for start, end, value in find_number_words(text)
        if value != 1 or not re.compile(_PRONOUN).match(text, start)
    ]
