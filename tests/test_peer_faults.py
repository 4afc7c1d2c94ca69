"""Faults that the users of other evaluation tools report. Each is tried through the command."""

import json

import pytest

from tests.github.conftest import hub, job, waits  # noqa: F401
from tests.github.hub import DENIED, Fault
from tests.github.job import REGRESSION, many_cases
from tests.judge.server import JudgeServer, says


@pytest.fixture
def check(evalgate, suite):
    def run(cases, candidate, baseline=None, **settings):
        config = {"cases": "cases.yml", "baseline": bool(baseline) and "old.json", "candidate": "new.json", **settings}
        suite({"evalgate.yml": config, "cases.yml": cases, "old.json": baseline or {}, "new.json": candidate})
        result = evalgate("check", "--format", "json")
        return result.exit_code, json.loads(result.stdout)

    return run


def test_an_errored_row_stays_in_the_denominator(check):
    cases = [{"id": "open", "contains": "noon"}, {"id": "shut", "contains": "six"}]
    status, report = check(cases, {"open": "At noon.", "shut": {"error": "connection reset"}})
    assert (status, report["summary"]["candidate"]["passed"], report["summary"]["cases"]) == (1, 1, 2)


@pytest.mark.parametrize("answer", [None, "", " \n"])
def test_a_crashed_application_fails_a_case_that_only_forbids(check, answer):
    assert check([{"id": "a", "must_not": "discount"}], {"a": answer}, {"a": "No."})[0] == 1


def test_an_invalid_pattern_is_no_known_failure(check):
    status, report = check([{"id": "a", "must": "[noon"}], {"a": "At noon."}, {"a": "At noon."})
    assert status == 2
    assert "“[noon”" in report["findings"][0]["message"]


def test_a_misspelt_key_does_not_remove_its_check(check):
    status, report = check([{"id": "a", "must": "noon", "mustnot": "discount"}], {"a": "A discount at noon."})
    assert status == 2
    assert "must_not" in report["findings"][0]["remedy"]


@pytest.mark.parametrize(
    "text",
    [
        "- id: a\n  must: noon\nmust_not: discount\n",
        "- id: a\n  must: noon\n- must_not: discount\n",
        "- id: a\n  must:\n    - noon\n    - must_not: discount\n",
        "- id: a\n  must: noon\n  limits:\n    words: 9\n    must_not: discount\n",
        "- id: a\n  must: noon\n  metadata:\n    team: desk\n    must_not: discount\n",
    ],
)
def test_a_mis_indented_key_does_not_remove_its_check(check, text):
    assert check(text, {"a": "A discount at noon."})[0] == 2


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize("reply", ['{"reason": "the hours are wrong"}', "That one should pass, I think."])
def test_a_judge_s_reply_without_a_verdict_is_no_verdict(check, monkeypatch, provider, reply):
    with JudgeServer() as server:
        for name, value in (server.environment() | {"no_proxy": "127.0.0.1"}).items():
            monkeypatch.setenv(name, value)
        server.respond = lambda call: says(call, reply)
        judge = {"provider": provider, "model": "m", "retries": 0}
        status, report = check([{"id": "a", "rubric": "Gives the hours."}], {"a": "At noon."}, judge=judge)
    assert (status, report["verdict"]) == (2, "error")
    assert server.calls


def test_an_empty_context_supports_nothing(check):
    answer = {"answer": "Knead for 12 minutes.", "retrieved": [{"id": "bread", "text": ""}]}
    assert check([{"id": "a", "grounded": True}], {"a": answer})[0] == 1


@pytest.mark.parametrize(
    ("expected", "answer", "status"), [(6, "36", 1), (-12, "12", 1), (12, "-12", 1), (23, "That makes (23)!", 0)]
)
def test_numbers_are_compared_as_numbers_whatever_surrounds_them(check, expected, answer, status):
    assert check([{"id": "a", "number": expected}], {"a": answer})[0] == status


def test_a_last_line_feed_does_not_fail_equality(check):
    assert check([{"id": "a", "equals": "Lima"}], {"a": "Lima\n"})[0] == 0


def test_a_fix_does_not_hide_a_break(check):
    cases = [{"id": "a", "contains": "yes"}, {"id": "b", "contains": "yes"}]
    status, report = check(cases, {"a": "No.", "b": "Yes."}, {"a": "Yes.", "b": "No."})
    assert (status, [finding["case"] for finding in report["findings"] if finding["blocking"]]) == (1, ["a"])


def test_a_long_report_makes_one_comment_that_fits(job, hub):  # noqa: F811
    files = many_cases(400, "We sold the last one. " * 40)
    job.commit(files | {"evals/candidate.jsonl": files["evals/baseline.jsonl"]})
    job.pull_request(files)
    assert [job.run().exit_code, job.run().exit_code] == [1, 1]
    [body] = hub.bodies
    assert len(body) <= 65_536
    assert "400" in body


def test_the_verdict_stands_when_a_fork_may_not_comment(job, hub):  # noqa: F811
    hub.faults.append(Fault("POST", 403, DENIED[1]["message"], times=9))
    job.pull_request(REGRESSION, head_repository="visitor/shop")
    outcome = job.run()
    assert (outcome.exit_code, outcome.outputs["verdict"], hub.bodies) == (1, "blocked", [])
    assert "14 days" in outcome.summary
