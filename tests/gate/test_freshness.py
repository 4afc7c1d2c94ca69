"""Stamps from `evalgate record`, as the gate reads them."""

import sys

import pytest

CASES = [{"id": "dogs", "question": "Can I bring a dog?", "contains": "muzzle"}]


@pytest.fixture
def recorded(suite, evalgate):
    record = {"command": [sys.executable, "-c", "print('On a lead.')"]}
    config = {
        "cases": "cases.yml",
        "baseline": "old.jsonl",
        "candidate": "new.jsonl",
        "watch": "prompt.txt",
        "record": record,
    }
    folder = suite({"evalgate.yml": config, "cases.yml": CASES, "prompt.txt": "Be brief."})
    assert evalgate("record").exit_code == 0
    suite({"old.jsonl": (folder / "new.jsonl").read_text()})


def test_fresh_answers_are_graded(recorded, evalgate):
    result = evalgate("check")
    assert (result.exit_code, "Freshness" in result.stdout) == (0, False)


@pytest.mark.parametrize("edit", [{"prompt.txt": "Be rude."}, {"cases.yml": [CASES[0] | {"question": "And a cat?"}]}])
def test_stale_answers_are_no_verdict(edit, recorded, suite, evalgate):
    suite(edit)
    result = evalgate("check")
    assert result.exit_code == 2
    assert all(words in result.stderr.lower() for words in ("new.jsonl:1", "stale", "evalgate record"))


def test_a_baseline_for_another_question_excuses_nothing(recorded, suite, evalgate):
    suite({"cases.yml": [CASES[0] | {"question": "And a cat?"}]})
    evalgate("record")
    result = evalgate("check")
    assert (result.exit_code, "reworded" in result.stdout) == (1, True)


def test_unstamped_answers_are_noted(recorded, suite, evalgate):
    suite({"new.jsonl": [{"id": "dogs", "answer": "On a lead."}]})
    result = evalgate("check")
    assert (result.exit_code, "Freshness was not checked for 1/1" in result.stdout) == (0, True)
