import json
import subprocess
import sys

import pytest

from tests.judge.server import rules
from tests.judge.suites import POLITE, files, labelled, lines

# 30 good answers of which 2 are failed, and 10 bad ones of which 4 are passed.
VERDICTS = [(1, 1)] * 28 + [(1, 0)] * 2 + [(0, 1)] * 4 + [(0, 0)] * 6


def recorded(verdicts=VERDICTS, words=(0, 1)):
    return lines({"id": n, "human": words[human], "judge": words[judge]} for n, (human, judge) in enumerate(verdicts))


@pytest.mark.parametrize("words", [(0, 1), (0.0, 1.0), (False, True), ("fail", "pass"), ("No ", "YES"), ("0", "1")])
def test_recorded_verdicts(evalgate, suite, words):
    suite({"labels.jsonl": recorded(words=words)})
    result = evalgate("calibrate", "labels.jsonl", "--format", "json")
    found = json.loads(result.stdout)
    assert result.exit_code == 1
    expected = {"n": 40, "agreement": 0.85, "always_pass_agreement": 0.75, "bad_total": 10, "bad_passed": 4}
    assert {name: found[name] for name in expected} == expected
    assert (found["good_failed"], found["kappa"]) == (2, pytest.approx((0.85 - 0.65) / (1 - 0.65)))
    assert [each["id"] for each in found["disagreements"]] == ["30", "31", "32", "33", "28", "29"]


def test_the_text_says_why_and_where(evalgate, suite):
    suite({"labels.jsonl": recorded()})
    text = evalgate("calibrate", "labels.jsonl").stdout
    assert text.startswith("The judge is below the floors.")
    assert "passed 4 of 10 bad answers" in text
    assert "labels.jsonl:31: “30”: the judge passed a bad answer" in text


def test_the_floors_come_from_options_then_the_config(evalgate, suite):
    suite(files(min_kappa=0.5, max_bad_passed=0.4) | {"labels.jsonl": recorded()})
    assert evalgate("calibrate", "labels.jsonl").exit_code == 0
    assert evalgate("calibrate", "labels.jsonl", "--min-kappa", "0.6").exit_code == 1
    assert evalgate("calibrate", "labels.jsonl", "--max-bad-passed", "0").exit_code == 1
    assert evalgate("calibrate", "labels.jsonl", "--min-kappa", "nan").exit_code == 2


def test_with_one_class_kappa_is_undefined_and_nothing_passes(evalgate, suite):
    suite({"labels.jsonl": recorded([(1, 1)] * 20)})
    result = evalgate("calibrate", "labels.jsonl", "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["kappa"]) == (2, None)
    assert "too few bad examples" in result.stderr
    assert "undefined" in evalgate("calibrate", "labels.jsonl").stdout


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "labels.jsonl: The file has no rows"),
        ([{"id": 1, "human": "maybe", "judge": 1}], "labels.jsonl:1: “human” is “maybe”"),
        ([{"id": 1, "human": 1, "judge": 0.7}], "labels.jsonl:1: “judge” is “0.7”"),
        ([{"id": 1, "human": " ", "judge": 1}], "labels.jsonl:1: “human” is blank"),
        ([{"id": 1, "judge": 1}], "human"),
        ([{"id": 7, "human": 1, "judge": 1}, {"id": "7", "human": 1, "judge": 1}], "labels.jsonl:2: The id “7”"),
        ([{"id": 1, "human": 1, "judge": 1}, {"id": 2, "human": 1, "judge": None}], "labels.jsonl:2: The label “2”"),
    ],
)
def test_bad_labels(evalgate, suite, rows, message):
    suite({"labels.jsonl": lines(rows)})
    result = evalgate("calibrate", "labels.jsonl")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("labels.yml", "- {id: a, human: yes, judge: no}\n- {id: b, human: 0, judge: False}\n"),
        ("labels.csv", "id,human,judge\na,yes,no\nb,0,FALSE\n"),
    ],
)
def test_other_syntaxes(evalgate, suite, name, text):
    suite({name: text})
    found = json.loads(evalgate("calibrate", name, "--format", "json").stdout)
    assert (found["n"], found["good_failed"], found["bad_total"], found["bad_passed"]) == (2, 1, 1, 0)


def test_a_labels_text_cannot_command_the_log(evalgate, suite):
    suite({"labels.jsonl": lines([{"id": "a", "human": 0, "judge": 1, "answer": "x\n::error::y ##[error]z"}])})
    text = evalgate("calibrate", "labels.jsonl").stdout
    assert "error]z" in text
    assert "\n::" not in text
    assert "##[" not in text


def test_recorded_verdicts_need_no_sdk(suite):
    suite({"labels.jsonl": recorded()})
    code = (
        "import sys; sys.modules.update(openai=None, anthropic=None, httpx2=None); import evalgate.cli as c; c.main()"
    )
    result = subprocess.run([sys.executable, "-c", code, "calibrate", "labels.jsonl"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "")


def test_unjudged_rows_go_to_the_judge_with_the_suites_rubric(evalgate, suite, server, provider):
    retrieved = [{"id": "greeting", "text": "Say hello."}]
    suite(files(labels=labelled(retrieved=retrieved), provider=provider))
    result = evalgate("calibrate", "--format", "json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["kappa"], found["judge"]["calls"]) == (0, 1, 12)
    assert all(POLITE in call.system for call in server.calls)
    assert server.calls[0].blocks("document") == ["id: greeting\n\nSay hello."]
    assert "0 calls, 12 cached" in evalgate("calibrate", "labels.jsonl").stdout


def test_rejudge_ignores_the_recorded_column_and_shows_the_reasons(evalgate, suite, server):
    suite(files(labels=[row | {"judge": row["human"]} for row in labelled()]))
    server.respond = lambda call: rules(call, "pass", "Charming.")
    assert (evalgate("calibrate").exit_code, server.calls) == (0, [])
    result = evalgate("calibrate", "--rejudge")
    assert result.exit_code == 1
    assert "Charming." in result.stdout


def test_a_judge_can_be_calibrated_before_there_is_a_suite(evalgate, suite, server):
    config = "judge: {provider: openai, model: m}"
    suite({"evalgate.yml": config, "named.jsonl": lines(labelled(rubric=POLITE)), "bare.jsonl": lines(labelled())})
    assert evalgate("calibrate", "named.jsonl").exit_code == 0
    assert "bare.jsonl:1: The label “kind 0” names no rubric" in evalgate("calibrate", "bare.jsonl").stderr
