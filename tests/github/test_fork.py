import json
import re

import cmarkgfm
import pytest

from evalgate.github import fork
from tests.github.hub import DENIED, Fault
from tests.github.job import HARMLESS, REGRESSION


@pytest.fixture
def uploaded(job):
    """The report of a fork's pull request that breaks a case."""
    job.pull_request(REGRESSION, head_repository="visitor/shop")
    return job.run(comment="false").report


def test_the_second_workflow_comments(job, hub, uploaded):
    outcome = job.run(from_report=job.finish_fork_run(json.dumps(uploaded)))
    assert (outcome.exit_code, outcome.outputs["verdict"], outcome.commands) == (0, "blocked", [])
    [body] = hub.bodies
    assert "14 days" in body
    assert "own run uploaded" in body


def test_a_listing_need_give_only_the_number_and_head(job, hub, uploaded):
    hub.pulls[0] = {"number": 7, "head": {"sha": job.head, "label": "visitor:feature"}}
    assert job.run(from_report=job.finish_fork_run(json.dumps(uploaded))).exit_code == 0
    assert "14 days" in hub.bodies[0]


def test_the_report_cannot_choose_the_pull_request(job, hub, uploaded):
    hub.pulls.insert(0, {**hub.pulls[0], "number": 8, "head": {**hub.pulls[0]["head"], "label": "acme:feature"}})
    job.run(from_report=job.finish_fork_run(json.dumps({**uploaded, "number": 8, "pull_request": {"number": 8}})))
    assert [comment["number"] for comment in hub.comments] == [7]


@pytest.mark.parametrize(
    "run",
    [
        {"head_sha": "1" * 40},
        {"head_branch": "other"},
        {"head_repository": {"full_name": "visitor/other"}},
        {"head_repository": None},
    ],
)
def test_a_run_that_is_not_the_pull_requests_head_gets_no_comment(job, hub, uploaded, run):
    outcome = job.run(from_report=job.finish_fork_run(json.dumps(uploaded), **run))
    assert (outcome.exit_code, hub.comments) == (0, [])
    assert "No comment" in outcome.annotations("notice")[0]


def test_two_pull_requests_with_one_head_are_not_guessed_between(job, hub, uploaded):
    hub.pulls.append({**hub.pulls[0], "number": 8})
    assert job.run(from_report=job.finish_fork_run(json.dumps(uploaded))).exit_code == 2
    assert hub.comments == []


def test_other_events_are_refused(job, hub, uploaded):
    assert job.run(from_report="evalgate-report.json").exit_code == 2
    assert job.run(from_report=job.finish_fork_run(json.dumps(uploaded), event="push")).exit_code == 2
    assert hub.comments == []


@pytest.mark.parametrize(
    "text",
    [None, "", "[]", '{"verdict": "@all", "findings": []}', '{"x": ' + "[" * 100_000, " " * 200_001],
    ids=["absent", "empty", "list", "verdict", "deep", "large"],
)
def test_an_unusable_report_replaces_a_pass(job, hub, monkeypatch, text):
    monkeypatch.setattr(fork, "REPORT_BYTES", 200_000)
    job.pull_request(HARMLESS)
    job.run()
    assert job.run(from_report=job.finish_fork_run(text)).exit_code == 2
    [body] = hub.bodies
    assert "No verdict" in body
    assert "crashed" not in body


def test_a_refused_comment_fails_the_job(job, hub, uploaded):
    hub.faults.append(Fault("POST", 403, DENIED[1]["message"], times=9))
    assert job.run(from_report=job.finish_fork_run(json.dumps(uploaded))).exit_code == 2
    assert hub.count("POST") == 1


def test_no_string_of_a_forged_report_is_live(job, hub, uploaded):
    hostile = "” @victim #12 ![a](http://lure.test/a) <img src=x> `\n\n::error::forged ##[error]forged"

    def forge(value, key=None):
        if isinstance(value, dict):
            return {name: forge(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [forge(item) for item in value]
        return hostile if isinstance(value, str) and key not in ("verdict", "status") else value

    forged = forge({**uploaded, "waive_options": ["x"]})
    forged["findings"] += [
        {**forged["findings"][0], "code": code} for code in ("regression", "case-removed", "waiver-idle")
    ]
    outcome = job.run(from_report=job.finish_fork_run(json.dumps(forged)))
    assert (outcome.exit_code, outcome.commands) == (0, [])
    html = cmarkgfm.github_flavored_markdown_to_html(hub.bodies[0], options=cmarkgfm.Options.CMARK_OPT_UNSAFE)
    assert "@victim" in html
    assert not re.search("@victim|#12|lure.test|<img", re.sub("<code.*?</code>", "", html, flags=re.DOTALL))
