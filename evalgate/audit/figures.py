"""Wrong figures: a number changed or extended, a unit swapped, am for pm."""

import re
from bisect import bisect_right
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import pairwise, starmap

from evalgate.audit.original import Fix, Mutant, Original, identity, in_case_of
from evalgate.audit.spelling import NUMBER_WORDS, PERIOD, clocks, literal, time_span, unit_span
from evalgate.checks.markers import numbering
from evalgate.checks.number import NumberCheck
from evalgate.errors import quote
from evalgate.text.numbers import Token, tokenise
from evalgate.text.numbers.units import UNITS
from evalgate.text.typography import Edit

MOST_CHECKED, MOST_UNCHECKED = 6, 3  # figures of one answer

_DECIMAL = re.compile(r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,16})(?:\.\d{1,10})?")
_LAST_DIGITS = re.compile(r"(?<!\d)\d{1,9}(?=\D*$)")
_ASKS_FOR_FIGURE = re.compile(
    r"(?i)\bhow (?:many|much|long|old|far|often|soon|big|tall|fast)\b|^when\b"
    r"|\b(?:what|which)\b[^.?]{0,40}\b(?:year|time|date|number|port|price|cost|fee|limit|size|age|version|code)\b"
)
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


def figure_mutants(original: Original, accepted: Container[str]) -> Iterator[Mutant]:
    facts = _facts(original)
    for fact in facts:
        is_matched = original.matched((fact[0].start, fact[0].end))
        for mutation, change in _changes(original, fact[0], is_matched):
            edits = [edit for token in fact if (edit := change(token))]
            # A fact that still stands somewhere leaves the answer half right.
            if len(edits) == len(fact) and not (is_matched and edits[0][2] in accepted):
                yield _mutant(original, mutation, fact[0], edits)
    if any(fact[0].kind == "time" for fact in facts):
        yield from _other_half_of_day(original)


def accepted_figures(originals: Sequence[Original]) -> set[str]:
    """A figure that a check lists or a right answer rests on is another right figure, not a wrong one."""
    listed = (check.options() for check in originals[0].case.checks if check.kind in ("must", "equals"))
    stated = (original.text[slice(*token.figure)] for original in originals for token in original.matched_tokens)
    return {*stated, *re.findall(r"(?<![{\d])\d+(?:[.:]\d+)*(?![}\d])", " ".join(listed).replace("\\.", "."))}


def changed_value(value: Decimal, downwards: bool = False) -> Decimal:
    """Far enough not to be a rounding: half as much again, or another year."""
    if not value or (1800 <= value <= 2100 and value.as_tuple().exponent == 0):
        return value - 7 if downwards and value else value + 7
    if downwards:
        return (value / 2).quantize(value, rounding="ROUND_DOWN")
    return (value * Decimal("1.5")).quantize(value, rounding="ROUND_UP")


def _facts(original: Original) -> list[list[Token]]:
    """Each figure worth getting wrong, with every place that states it; a matched place comes first."""
    firsts: dict[Hashable, Token] = {}
    for token in original.matched_tokens:
        if len(firsts) < MOST_CHECKED:
            firsts.setdefault(identity(token), token)
    # Beside a number check, other figures are working. In JSON, they are mutated field by field.
    has_unchecked = "number" not in original.kinds and original.structure is None
    tokens = _unmarked(original, [one for one in original.tokens if has_unchecked or identity(one) in firsts])
    if has_unchecked and tokens:
        skipped = set(map(identity, (*tokenise(original.case.question), *original.matched_tokens)))
        is_wanted = not firsts and _ASKS_FOR_FIGURE.search(original.case.question) is not None
        most = len(firsts) + MOST_UNCHECKED
        for token in tokens:
            if len(firsts) < most and identity(token) not in skipped and _matters(original, token, is_wanted):
                firsts[identity(token)] = token
            skipped.add(identity(token))
    return [
        [first, *(token for token in tokens if token is not first and identity(token) == key)]
        for key, first in firsts.items()
    ]


def _unmarked(original: Original, tokens: list[Token]) -> list[Token]:
    """Without list numbers and citation markers."""
    if not tokens:
        return []
    text = original.subject.text
    spans = [*starmap(text.plain.to_raw, numbering(text)), *(one.raw_span() for one in original.citations)]
    markers = {position for span in spans for position in range(*span)}
    return [token for token in tokens if not markers or original.raw(token.figure)[0] not in markers]


def _matters(original: Original, token: Token, is_wanted: bool) -> bool:
    """Whether a figure that no check matched is part of the answer to the question, and no aside."""
    if token.kind in ("number", "identifier") and not token.unit and (not is_wanted or token.text.lower() == "one"):
        return False
    sentence = original.sentences[bisect_right(original.sentences, token.start, key=lambda span: span[1])]
    return sentence == original.sentences[0] or original.matched(sentence) or original.is_on_topic(sentence)


def _changes(original: Original, first: Token, is_matched: bool) -> Iterator[tuple[str, Change]]:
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


def _mutant(original: Original, mutation: str, token: Token, edits: Sequence[Edit]) -> Mutant:
    text = original.text
    start, end, new = edits[0]
    last = max(end, token.end)
    was, now = text[token.start : last], text[token.start : start] + new + text[end:last]
    check = original.resting_on(edit[:2] for edit in edits)
    fixes: list[Fix] = [("contains", was)]
    if mutation == "unit-swapped":
        fixes.append(("must_not", rf"\d ?{literal(new.removesuffix('s'))}s?\b"))
    else:
        fixes.append(("contains", text[slice(*token.figure)]))
        if was[0].isdigit():  # Where right answers may leave the figure out, forbid any other of its shape.
            shape = re.sub(r"\d+", r"\\d+", literal(was))
            fixes.append(("must_not", rf"(?<![\d.,:])(?!{literal(was)}(?!\d)){shape}"))
    if isinstance(check, NumberCheck) and (check.percent or check.absolute):
        fixes[:0] = _narrower(check)
    fixes.append(("not_contains", now))
    target = f"{identity(token)}{' period' * (start > token.end)}"
    change = f"it says {quote(now)} for {quote(was)}"
    return Mutant(mutation, target, original.edited(edits), change, check is not None, check, fixes)


def _narrower(check: NumberCheck) -> Iterator[Fix]:
    # Both bounds are named, or the one left out could come back from the defaults.
    rest: dict[str, object] = {"absolute": 0} if check.absolute else {}
    if check.extract != "auto":
        rest["extract"] = {"pattern": check.pattern} if check.pattern else check.extract
    return (("number", {"value": check.value, "tolerance": share} | rest) for share in ("1%", "5%", "20%"))


def _other_half_of_day(original: Original) -> Iterator[Mutant]:
    """All the times move together, as they do when a model misreads a 24-hour clock."""
    known = clocks(original.tokens)
    times = [token for token in original.tokens if token.start in known]
    if not times:
        return
    edits = [(*time_span(original.text, token), known[token.start].with_half(12)) for token in times]
    check = original.resting_on(edit[:2] for edit in edits)
    wrong, half = edits[0][2], "p" if known[times[0].start].hour < 12 else "a"
    fixes = [("must_not", rf"\d ?{half}\.?m\b"), ("contains", times[0].text), ("not_contains", wrong)]
    change = f"it says {quote(wrong)} for {quote(times[0].text)}"
    yield Mutant("am-pm-swapped", "", original.edited(edits), change, check is not None, check, fixes)
    padded = [(t.start, t.end, f"{t.text} PM") for t in times if t.text[0] == "0" and 0 < known[t.start].hour < 12]
    if len(padded) == len(times) and not any(clock.has_half for clock in known.values()):
        change = f"it says {quote(padded[0][2])} for {quote(times[0].text)}"
        yield Mutant("am-pm-swapped", "", original.edited(padded), change, check is not None, check, fixes)
