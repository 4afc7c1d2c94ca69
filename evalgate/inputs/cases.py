"""Rows to cases, with the config's defaults."""

from collections.abc import Iterable, Mapping
from typing import Any

from evalgate.checks import KINDS, as_list, builder
from evalgate.errors import CheckError, Location, Problem, quote
from evalgate.inputs.answers import build_answer
from evalgate.inputs.problems import Problems
from evalgate.inputs.rows import Row
from evalgate.inputs.schema import schema_errors
from evalgate.inputs.syntax import MarkedDict, line_of
from evalgate.model import Case, Check, Example

_ADDED_TO = frozenset({"tags", "must", "must_not", "contains", "not_contains", "rubric"})
_MERGED = frozenset({"number", "json", "tools", "limits", "scores"})
_SLIPPED = ("must", "must_not", "contains", "not_contains", "equals")  # no likely names for metadata
_RARE_KEYS = frozenset({"q", "tag", "critical", "reference", "examples", "metadata"})


def build_cases(rows: Iterable[Row], defaults: Mapping[str, Any], problems: Problems) -> dict[str, Case]:
    cases: dict[str, Case] = {}
    tag_sets: dict[Any, tuple[str, ...]] = {None: ()}  # Shared between cases, to save memory.
    for path, line, own in rows:
        case_id = str(own["id"]).strip()
        location = Location(path, line)
        row = _inherit(own, defaults) if defaults else own
        checks: list[Check] = []
        is_whole = True
        for key in row:
            if key in KINDS:
                try:
                    checks += builder(key)(row[key], row)
                except CheckError as error:
                    problems.add(error.at(Location(path, line_of(own, [key], line)), case_id))
                    is_whole = False
        if is_whole and not checks:
            remedy = f"Give it at least one of {', '.join(KINDS)}."
            problems.add(Problem(location, f"Case {quote(case_id)} has no checks.", remedy, case_id))
        if case_id in cases:
            cause = f"Duplicate id {quote(case_id)}; it is also at {quote(cases[case_id].location)}."
            problems.add(Problem(location, cause, "Give each case its own id.", case_id))
            continue
        tags = row.get("tags")
        tags = tuple(tags) if isinstance(tags, list) else tags
        if tags not in tag_sets:
            tag_sets[tags] = _texts(row["tags"])
        case = Case(case_id, str(row.get("question", "")), tuple(checks), location, tag_sets[tags])
        if not _RARE_KEYS.isdisjoint(row):
            try:
                case = _with_rare_keys(case, row)
            except CheckError as error:
                problems.add(error.at(location, case_id))
        cases[case_id] = case
    return cases


def _inherit(own: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    row = dict(own)
    for key, default in defaults.items():
        if key not in row:
            # A default such as `number: {tolerance: 1%}` is an option, and no check by itself.
            if not (key == "number" and isinstance(default, dict) and "value" not in default):
                row[key] = default
        elif key in _ADDED_TO:
            row[key] = as_list(row[key]) + [item for item in as_list(default) if item not in as_list(row[key])]
        elif key in _MERGED and isinstance(default, dict) and row[key] is not False:
            value = row[key]
            row[key] = _merge(
                default, value if isinstance(value, dict) else {"value": value} if key == "number" else {}
            )
    return row


def _merge(default: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    merged = {**default, **own}
    for key in ("called", "not_called"):
        if key in default and key in own and not isinstance(own[key], dict | int):
            merged[key] = as_list(own[key]) + as_list(default[key])
    if isinstance(default.get("fields"), dict) and "fields" in own:
        merged["fields"] = default["fields"] | own["fields"]
    return merged


def _with_rare_keys(case: Case, row: Mapping[str, Any]) -> Case:
    if "q" in row and "question" in row:
        raise CheckError("It has both “q” and “question”.", "Keep one of the two.")
    metadata = row.get("metadata")
    for key in _SLIPPED:
        if isinstance(metadata, MarkedDict) and key in metadata:
            raise CheckError(
                f"{quote(key)} is indented under “metadata”, where it checks nothing.", "Move or rename it."
            )
    examples = row.get("examples", {})
    return Case(
        case.id,
        str(row.get("q", case.question)),
        case.checks,
        case.location,
        _texts([*case.tags, *as_list(row["tag"])]) if "tag" in row else case.tags,
        critical=row.get("critical", False),
        references=_texts(row.get("reference", [])),
        examples=tuple(
            _example(example, outcome, case, row)
            for outcome in examples
            for example in enumerate(as_list(examples[outcome]))
        ),
        metadata=metadata,
    )


def _example(numbered: tuple[int, Any], outcome: str, case: Case, row: Mapping[str, Any]) -> Example:
    index, example = numbered
    is_row = isinstance(example, dict) and ("answer" in example or "error" in example)
    fields = {**(example if is_row else {"answer": example}), "id": case.id}
    for cause in schema_errors("answers", fields):
        raise CheckError(f"An example is not a valid answer row. {cause}", "Write it as in an answers file.")
    line = line_of(row, ["examples", outcome, index], case.location.line)
    return Example(build_answer(fields, case.location.path, line), should_pass=outcome == "pass")


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(item).strip() for item in as_list(value)))
