"""The ways to get one figure wrong: its number changed or extended, its unit or period swapped."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from itertools import pairwise

from evalgate.audit.original import Original, in_case_of
from evalgate.audit.spelling import NUMBER_WORDS, PERIOD, unit_span
from evalgate.text.numbers import Token
from evalgate.text.numbers.units import UNITS
from evalgate.text.typography import Edit

_DECIMAL = re.compile(r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,16})(?:\.\d{1,10})?")
_LAST_DIGITS = re.compile(r"(?<!\d)\d{1,9}(?=\D*$)")
_ASKED_UNIT = re.compile(r"\b(?:many|in) (?:square |cubic )?([a-z]+)")
# Never to a unit that the same spelling may mean, and never between currencies, which a question takes for granted.
_OTHER_UNIT = dict(
    re.findall(
        r"(\w+)>(\w+)",
        """ms>s millisecond>second s>min sec>min second>minute min>hr minute>hour h>min hr>min hour>minute day>week
        week>month month>year year>month mm>cm cm>mm km>mi mi>km mile>kilometer kilometer>mile kilometre>mile
        meter>kilometer metre>kilometre centimeter>meter centimetre>metre inch>cm inches>cm feet>meters ft>m
        mg>g mcg>mg g>kg kg>lb lb>kg oz>lb milligram>gram gram>kilogram kilogram>pound ounce>pound ml>l
        liter>gallon litre>gallon gallon>liter cup>quart teaspoon>tablespoon tablespoon>teaspoon tsp>tbsp tbsp>tsp
        mph>kph kph>mph kb>MB mb>GB gb>MB tb>GB megabyte>gigabyte gigabyte>megabyte kbps>Mbps mbps>Kbps gbps>Mbps
        hz>kHz mhz>GHz ghz>MHz w>kW kw>W watt>kilowatt c>F f>C celsius>Fahrenheit fahrenheit>Celsius""",
    )
)
_OTHER_PERIOD = {"minute": "hour", "hour": "day", "day": "hour", "night": "week", "week": "day", "month": "week"}

Change = Callable[[Token], Edit | None]


def misstatements(original: Original, first: Token, is_matched: bool) -> Iterator[tuple[str, Change]]:
    """Each mutation's name, and how it edits any one mention of the figure."""
    text = original.text

    def of_figure(write: Callable[[Token, str], str | None]) -> Change:
        def change(token: Token) -> Edit | None:
            new = write(token, text[slice(*token.figure)])
            return None if new is None else (*token.figure, new)

        return change

    # Raising the start of a range would only narrow it.
    opens_range = any(after.closes_range for token, after in pairwise(original.tokens) if token is first)
    yield "number-changed", of_figure(partial(_changed, downwards=opens_range))
    if is_matched:  # Only a match can be fooled by what stands around it.
        for write in (_with_digits_after, _with_digits_before, _in_thousands):
            yield "number-extended", of_figure(write)
        if first.text.startswith("-"):
            yield "number-changed", lambda token: (token.start, token.start + 1, "") if token.text[0] == "-" else None
    if first.unit:
        yield "unit-swapped", lambda token: _other_unit(original, token)
        yield "unit-swapped", lambda token: _other_period(original, token)


def _changed(token: Token, figure: str, downwards: bool) -> str | None:
    if token.kind == "number":
        if token.spelled:
            word = NUMBER_WORDS.get(changed_value(token.value, downwards)) if token.value in NUMBER_WORDS else None
            return word and in_case_of(figure, word)
        if not _DECIMAL.fullmatch(figure):
            return None
        return format(changed_value(Decimal(figure.replace(",", "")), downwards), ",f" if "," in figure else "f")
    found = re.search(r"(?<!\d)\d\d?(?!\d)", figure) if token.kind in ("time", "date") else None
    found = found or _LAST_DIGITS.search(figure)
    if not found:
        return None
    number = int(found[0])
    other = number + 3 if number % 10 < 7 and number % 12 < 9 and number < 20 else number - 3
    return f"{figure[: found.start()]}{other:0{len(found[0]) * found[0].startswith('0')}}{figure[found.end() :]}"


def _with_digits_after(token: Token, figure: str) -> str | None:
    if token.spelled:
        if token.kind != "number" or token.value not in NUMBER_WORDS:
            return None
        if figure.lower() in ("four", "six", "seven", "nine"):
            return f"{figure}teen"
        return f"{figure}-five" if figure.lower().endswith("ty") else None
    if token.kind == "number":  # More decimals would be the same number, or nearly.
        return f"{figure}0" if figure.isdigit() and token.value else None
    last = _LAST_DIGITS.search(figure)
    if token.kind == "time" or not last or last.end() < len(figure) or not int(last[0]):
        return None
    if token.kind == "date":
        return f"{figure}5" if last[0] in ("1", "2") else None
    if figure.count(".") == 1:  # Version 2.40 could be read as 2.4.
        return f"{figure}5"
    return f"{figure}00" if token.kind == "address" and last[0] in ("1", "2") else f"{figure}0"


def _with_digits_before(token: Token, figure: str) -> str | None:
    if token.spelled:
        is_small = token.kind == "number" and token.value in range(1, 10)
        return in_case_of(figure, f"twenty-{figure.lower()}") if is_small else None
    if token.kind == "number":
        if not _DECIMAL.fullmatch(figure) or re.match(r"0\d", figure):
            return None
        return f"1,{figure}" if figure[3:4] == "," else f"1{figure}"
    if token.kind == "time":
        return f"1{figure}" if re.match(r"[12](?!\d)|[3-9]:\d\d$", figure) else None
    return f"1{figure}" if re.match(r"[1-9](?!\d)", figure) and token.kind in ("date", "version") else None


def _in_thousands(token: Token, figure: str) -> str | None:
    is_count = token.kind == "number" and token.value and re.fullmatch(r"\d{1,3}(?:,\d{3})*", figure)
    return f"{figure},000" if is_count else None


def _other_unit(original: Original, token: Token) -> Edit | None:
    span = unit_span(token)
    if span is None or token.unit in map(UNITS.get, _ASKED_UNIT.findall(original.case.question.lower())):
        return None
    unit = original.text[slice(*span)].lower()
    other = _OTHER_UNIT.get(unit)
    if other is None and unit.endswith("s") and (singular := _OTHER_UNIT.get(unit[:-1])):
        other = f"{singular}s"
    # Nothing in any unit is the same amount, and "1990s" is no length of time.
    is_decade = unit == "s" and token.text[-2] == "0" and not original.matched(span)
    return (*span, other) if other and token.value and not is_decade else None


def _other_period(original: Original, token: Token) -> Edit | None:
    found = PERIOD.match(original.text, token.end)
    if not found or ("number" in original.kinds and found[2].lower() in original.case.question.lower()):
        return None
    period = _OTHER_PERIOD.get(found[2].lower(), "month")
    link = ("an" if period == "hour" else "a") if found[1].lower() in ("a", "an") else found[1]
    return found.start(1), found.end(), f"{link} {period}"


def changed_value(value: Decimal, downwards: bool = False) -> Decimal:
    """Far enough not to be a rounding: half as much again, or another year."""
    if not value or (1800 <= value <= 2100 and value.as_tuple().exponent == 0):
        return value - 7 if downwards and value else value + 7
    if downwards:
        return (value / 2).quantize(value, rounding="ROUND_DOWN")
    return (value * Decimal("1.5")).quantize(value, rounding="ROUND_UP")
