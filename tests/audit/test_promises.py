"""Survivors really pass `check`, and tightenings really close their holes."""

import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

CONFIG = {"cases": "cases.json", "candidate": "candidate.jsonl", "baseline": False}
PAGE = {"id": "hours", "text": "Doors open at 09:00 and close at 11:00."}
LOOSE = [
    ({"must": "40"}, {"answer": "Take **40 mg** every 6 hours, and don't exceed 1,200 mg a day."}),
    ({"must": r"\bnot?\b", "case_sensitive": True}, {"answer": "No, it is not heated."}),
    ({"must": "9:00", "limits": {"cost": 0.5}}, {"answer": "We open at 09:00.", "cost": 0.25}),
    ({"number": {"value": 400, "absolute": 250, "extract": "none"}}, {"answer": 404.5}),
    ({"number": 90}, {"answer": "The flight takes 90 minutes."}),
    ({"json": True}, {"answer": {"open": True, "price": {"net": 12.5}}}),
    ({"grounded": True}, {"answer": "Doors open early [hours].", "retrieved": [PAGE]}),
    (
        {"tools": {"called": "book"}, "must": "seat", "examples": {"pass": "Your seat is booked for 2 hours."}},
        {"answer": "The seat is yours.", "tool_calls": [{"name": "book", "arguments": {"row": 3}}]},
    ),
]


def tightened(case, tightening):
    """As a user would paste it."""
    ((key, value),) = yaml.safe_load(tightening["yaml"]).items()
    if tightening["action"] == "add" and key in case and key != "json":
        value = [case[key], value]
    return case | {key: value}


@pytest.mark.parametrize(("checks", "row"), LOOSE)
def test_each_survivor_passes_check_until_its_tightening_is_made(audit, evalgate, suite, checks, row):
    case = {"id": "a", "question": "What about the seat?", **checks}

    def status(case, row):
        suite({"cases.json": [case], "candidate.jsonl": [{"id": "a", **row}]})
        return evalgate("check").exit_code

    survivors = audit(row, case["question"], **checks)["survivors"]
    assert survivors
    for survivor in survivors:
        assert status(case, survivor["row"]) == 0, survivor
        assert status(tightened(case, survivor["tightening"]), survivor["row"]) == 1, survivor
        assert status(tightened(case, survivor["tightening"]), row) == 0, survivor


def test_a_tightening_keeps_every_passing_answer(audit, evalgate, suite):
    files = {"evalgate.yml": CONFIG | {"baseline": "baseline.json"}, "baseline.json": {"a": "Allow 8 d."}}
    report = audit("It takes 8 days.", files=files, must="8 d")
    (survivor,) = (one for one in report["survivors"] if one["mutation"] == "number-extended")
    assert survivor["tightening"]["yaml"] == "contains: '8'"


def test_a_tightening_is_verified_under_the_defaults(audit):
    files = {"evalgate.yml": CONFIG | {"defaults": {"k": 1}}}
    row = {"answer": "Early", "retrieved": ["other", PAGE], "cited": "hours"}
    (survivor,) = audit(row, files=files, equals="Early", grounded=True)["survivors"]
    # `relevant: hours` would fail the right answer, where that page is second.
    assert survivor["tightening"]["yaml"] == "grounded: 'cited'"


PIECES = st.sampled_from(
    [
        *("Yes,", "No.", "not", "don't", "is", "can", "never", "Stop", "**", "", "`", "\n", "1.", "[1]", "-", "$"),
        *("0", "7", "-5", "007", "1,200", "2.50", "1e400", "1/0", "½", "٣", "İs", "iſ", "3 dayſ"),
        *("two", "a dozen", "minutes", "°C", "a day", "09:00", "3 p.m.", "noon", "May 1", "v2.1", "10.0.0.1", "A-1"),
        *("9" * 40, "0.00000001", "5k", "two and a half", "to", "but", "’", "\u200b", "&amp;", "[x](y)", "ſ", "K"),
    ]
)


@settings(max_examples=150)
@given(words=st.lists(PIECES, min_size=1, max_size=9), pattern=st.sampled_from([r"\S", r"\d+", r"\S.*", "[a-z]+"]))
def test_any_answer_can_be_audited(audit, words, pattern):
    answer = " ".join(words)
    report = audit(answer, "How much is it?", must=pattern)
    assert answer not in [survivor["answer"] for survivor in report["survivors"]]
    assert report["killed"] + len(report["survivors"]) == report["mutants"]


def test_the_example_suite_audits_clean(evalgate):
    result = evalgate(
        "audit", "--format", "json", "--fail-under", "100", cwd=Path(__file__).parents[2] / "examples/bikeshop"
    )
    report = json.loads(result.stdout)
    assert result.exit_code == 0
    assert report["survivors"] == report["rejected"] == report["not_audited"] == []
    assert report["check_mutants"]
    assert [mutant for mutant in report["check_mutants"] if mutant["caught_by"] is None] == []
