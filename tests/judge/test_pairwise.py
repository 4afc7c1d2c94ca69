import json

import pytest

from tests.judge.server import rules, says
from tests.judge.suites import POLITE, files, lines


def verdicts(*pairs):
    return lines(
        {"id": n, "baseline_first": first, "candidate_first": second} for n, (first, second) in enumerate(pairs)
    )


def prefers_kindness(call):
    return rules(call, "B" if "rude" in call.blocks("answer-A")[0] else "A")


def test_only_verdicts_that_survive_the_swap_count(evalgate, suite):
    pairs = ["AB", "ab", "BA", "AA", "AA", "AA", "BB", ("tie", "A"), ("Tie", "tie"), (None, "A"), ("tie", None)]
    suite({"verdicts.jsonl": verdicts(*pairs)})
    result = evalgate("pairwise", "verdicts.jsonl", "--format", "json")
    found = json.loads(result.stdout)
    expected = {"pairs": 11, "consistent": 3, "prefer_baseline": 2, "prefer_candidate": 1, "first_slot_picks": 11}
    expected |= {"picks": 16, "always_first": 3, "always_second": 1, "ties": 2, "incomplete": 2}
    assert (result.exit_code, {name: found[name] for name in expected}) == (0, expected)
    assert [pair["id"] for pair in found["baseline_wins"]] == ["0", "1"]


@pytest.mark.parametrize(
    ("pair", "bias"), [("AA", "towards the first"), ("BB", "towards the second"), ("AB", "none"), (["tie"] * 2, "none")]
)
def test_position_bias(evalgate, suite, pair, bias):
    suite({"verdicts.jsonl": verdicts(*[pair] * 10)})
    assert f"Position bias        {bias}" in evalgate("pairwise", "verdicts.jsonl").stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        (verdicts("AB", "AC"), "verdicts.jsonl:2: “candidate_first” is “C”"),
        (verdicts("AB") * 2, "verdicts.jsonl:2: The id “0”"),
        (lines([{"id": 1, "baseline_first": "A", "second": "B"}]), "No row has a verdict in “candidate_first”"),
    ],
)
def test_bad_verdicts(evalgate, suite, text, message):
    suite({"verdicts.jsonl": text})
    result = evalgate("pairwise", "verdicts.jsonl")
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(("respond", "consistent"), [(prefers_kindness, 1), (lambda call: rules(call, "A"), 0)])
def test_the_judge_is_asked_once_in_each_order(evalgate, suite, server, provider, respond, consistent):
    suite(files("rude", provider=provider))
    server.respond = respond
    for _ in range(2):
        found = json.loads(evalgate("pairwise", "--format", "json").stdout)
        assert (found["consistent"], found["prefer_baseline"]) == (consistent, consistent)
    assert sorted(call.blocks("answer-A") + call.blocks("answer-B") for call in server.calls) == [
        ["kind", "rude"],
        ["rude", "kind"],
    ]
    assert all(POLITE in call.system for call in server.calls)


def test_another_standard_and_the_reasons(evalgate, suite, server):
    suite(files("rude"))
    server.respond = prefers_kindness
    assert "“hours”: “As the rubric says.”" in evalgate("pairwise", "--rubric", "Is brief.").stdout
    assert [("Is brief." in call.system, POLITE in call.system) for call in server.calls] == [(True, False)] * 2


@pytest.mark.parametrize(("candidate", "counted_as"), [("kind", "ties"), ("", "incomplete")])
def test_equal_or_missing_answers_cost_no_call(evalgate, suite, server, candidate, counted_as):
    suite(files(candidate))
    assert (json.loads(evalgate("pairwise", "--format", "json").stdout)[counted_as], server.calls) == (1, [])


def test_an_unreadable_reply_is_no_result(evalgate, suite, server):
    suite(files("rude"))
    server.respond = lambda call: says(call, "A")
    result = evalgate("pairwise")
    assert (result.exit_code, result.stdout) == (2, "")


def test_it_needs_a_baseline(evalgate, suite, server):
    suite(files())
    assert "no baseline" in evalgate("pairwise", "--baseline", "false").stderr
