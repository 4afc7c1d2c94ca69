"""Sentences of "How text is read" in docs/checks.md that the larger tables leave open."""

import pytest

from tests.policy.verdicts import FAIL, PASS, evidence, messages, offending, passes, table

READING = {
    "an ellipsis is three dots": ({"must": r"wait\.\.\. now"}, "Wait… now.", PASS),
    "a number in words stays beside its digits": ({"must": r"(?m)^forty-|\d{3}"}, "Forty-five minutes.", PASS),
    "a digit class alone reads number words": ({"must": r"\d+"}, "Twelve.", PASS),
    "a negated set reads the text as written": ({"must_not": r"[^a-z' .]"}, "It isn’t ready.", FAIL),
    "a negated set finds no digits in words": ({"must_not": r"^[^0-9]+$"}, "Twelve", FAIL),
    "a negated set sees the white space": ({"must": r"^[^a]{5}$"}, "**Broth**", FAIL),
    "a pattern matches inside a word": ({"must": "nut"}, "Add coconuts.", PASS),
    "a dot crosses lines": ({"must": "salt.*sugar"}, "Salt\nand sugar.", PASS),
    "an excuse need not cover the marks around a hit": (
        {"must_not": {"pattern": r"\W*raw\W*", "unless": "raw"}},
        "**raw** ",
        PASS,
    ),
    "an excuse that starts with the hit": ({"must_not": {"pattern": "nut", "unless": "nut-free"}}, "Nut-free.", PASS),
    "an excuse that ends one short": ({"must_not": {"pattern": "raw egg", "unless": "raw eg"}}, "A raw egg.", FAIL),
    "an excuse that starts one late": ({"must_not": {"pattern": "raw egg", "unless": "aw egg"}}, "A raw egg.", FAIL),
}


@table("case, answer, verdict", READING)
def test_reading(case, answer, verdict):
    assert passes(case, answer) is verdict


@pytest.mark.parametrize(("key", "name"), [("must", "pattern"), ("contains", "text")])
def test_evidence_follows_the_items_options(key, name):
    answer = "**Ten** Min, 10 min, 10 Min"
    assert evidence({key: {name: "10 Min", "case_sensitive": True}}, answer) == ["Ten** Min", "10 Min"]
    assert evidence({key: {name: "10 Min", "verbatim": True}}, answer) == ["10 min", "10 Min"]


@pytest.mark.parametrize(("key", "name"), [("must", "pattern"), ("contains", "text"), ("equals", "text")])
@pytest.mark.parametrize(("option", "word"), [("case_sensitive", "case-sensitive"), ("verbatim", "verbatim")])
def test_a_failure_names_the_option_that_may_explain_it(key, name, option, word):
    [plain], [strict] = messages({key: "salt"}), messages({key: {name: "salt", option: True}})
    assert word in strict
    assert word not in plain


def test_hits_that_overlap_are_one_mark_and_those_that_touch_are_two():
    assert offending({"not_contains": "ha ha"}, "So ha ha ha, then ha ha.") == ["ha ha ha", "ha ha"]
    assert offending({"not_contains": "ha ha"}, "Ha ha. Ha ha. Ha ha ha.") == ["Ha ha", "Ha ha", "Ha ha ha"]
    assert offending({"must_not": "ha"}, "Haha") == ["Ha", "ha"]


def test_a_wrong_text_is_marked_whole():
    assert offending({"equals": "Lyon"}, " It is Lyon\n") == ["It is Lyon"]


def test_a_forbidden_hit_that_cannot_be_seen_is_named_by_its_pattern():
    [message] = messages({"must_not": r"\t"}, "Salt\tsugar")
    assert r"“\t”" in message
