import pytest

from tests.github.hub import BOT, DENIED, NOW, TOKEN, Fault, Hub
from tests.github.job import GOOD, HARMLESS, REGRESSION, answers

FIX = {"evals/candidate.jsonl": answers(GOOD)}
MARKER = "<!-- evalgate -->"


def test_the_first_run_comments_and_later_runs_update(job, hub):
    job.pull_request(REGRESSION)
    assert job.run().exit_code == 1
    [blocked] = hub.bodies
    assert blocked.startswith(MARKER)
    assert "14 days" in blocked
    assert job.head[:7] in blocked

    job.pull_request(FIX)
    assert job.run().exit_code == 0
    [passed] = hub.bodies
    assert "14 days" not in passed
    assert job.head[:7] in passed


def test_the_comment_is_found_past_page_one(job, hub):
    for number in range(230):
        hub.add_comment(None if number % 2 else "Looks good.", "reviewer" if number % 3 else None)
    own = hub.add_comment(f"{MARKER}\nold", BOT)
    job.pull_request(REGRESSION)
    job.run()
    assert len(hub.comments) == 231
    assert "14 days" in own["body"]


@pytest.mark.parametrize(
    ("body", "login"),
    [
        (f"{MARKER}\n<!-- run 999999 -->", "stranger"),
        (MARKER, "other-app[bot]"),
        (MARKER, None),
        (f"Another workflow quotes {MARKER}", BOT),
    ],
)
def test_a_pasted_marker_is_left_alone(job, hub, body, login):
    hub.add_comment(body, login)
    job.pull_request(REGRESSION)
    job.run()
    assert hub.bodies[0] == body
    assert "14 days" in hub.bodies[1]


@pytest.mark.parametrize("login", ["a-person", "team-app[bot]"])
def test_other_tokens_find_their_own_comment(job, hub, login):
    hub.login = login
    for change in (REGRESSION, FIX):
        job.pull_request(change)
        job.run()
    [body] = hub.bodies
    assert job.head[:7] in body


def test_each_key_has_its_own_comment_and_report(job, hub):
    job.pull_request(REGRESSION)
    keys = ["", "small", "small-fast", "a --> @b", "a --> @c", "../up"]
    reports = {job.run(comment_key=key).outputs["report"] for key in keys * 2}
    assert len(hub.comments) == len(reports) == len(keys)
    assert not any("/" in report for report in reports)
    assert not any("@" in body.splitlines()[0] for body in hub.bodies)


def test_duplicates_from_a_race_are_all_brought_up_to_date(job, hub):
    for _ in range(2):
        hub.add_comment(f"{MARKER}\nPassed", BOT)
    job.pull_request(REGRESSION)
    job.run()
    assert ["14 days" in body for body in hub.bodies] == [True, True]


def test_a_run_of_an_older_commit_does_not_comment(job, hub):
    job.pull_request(REGRESSION)
    hub.pulls[0] = {**hub.pulls[0], "head": {"sha": job.commit(FIX, "feature")}}
    outcome = job.run()
    assert (outcome.exit_code, hub.comments) == (1, [])
    assert "newer run" in outcome.annotations("notice")[0]


@pytest.mark.parametrize("status", [200, 403, 404, 500])
def test_no_comment_is_lost_over_a_look_up_that_it_can_do_without(job, hub, status):
    hub.add_comment(MARKER, "stranger")
    hub.faults.append(Fault("pulls|user|graphql", status, times=99))
    for change in (REGRESSION, FIX):
        job.pull_request(change)
        assert job.run().annotations("warning") == []
    [pasted, own] = hub.bodies
    assert (pasted, job.head[:7] in own) == (MARKER, True)


def test_an_older_run_of_the_same_commit_does_not_overwrite(job, hub):
    job.pull_request(REGRESSION)
    job.run()
    newer = hub.bodies
    job.run_id -= 1
    job.run(config="absent.yml")
    assert hub.bodies == newer


@pytest.mark.parametrize("inputs", [{"config": "absent.yml"}, {"report_only": "perhaps"}])
def test_no_verdict_replaces_a_pass(job, hub, inputs):
    job.pull_request(HARMLESS)
    job.run()
    assert job.run(**inputs).exit_code == 2
    [body] = hub.bodies
    assert next(iter(inputs.values())) in body


def test_comment_false_writes_none(job, hub):
    job.pull_request(REGRESSION)
    assert job.run(comment="False").exit_code == 1
    assert hub.count("comments") == 0


@pytest.mark.parametrize(("change", "exit_code"), [(REGRESSION, 1), (HARMLESS, 0)])
def test_a_refusal_warns_once_and_keeps_the_verdict(job, hub, change, exit_code):
    hub.faults.append(Fault("POST", 403, DENIED[1]["message"], times=9))
    job.pull_request(change)
    outcome = job.run()
    assert outcome.exit_code == exit_code
    assert hub.count("POST") == 1
    [warning] = outcome.annotations("warning")
    assert "pull-requests: write" in warning


@pytest.mark.parametrize(
    ("fault", "expected_waits"),
    [
        (Fault("POST", 429, headers={"Retry-After": 7}), [7]),
        (Fault("POST", 403, headers={"Retry-After": 3}, times=2), [3, 3]),
        (Fault("GET .*comments", 403, headers={"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": NOW + 20}), [21]),
        (Fault("POST", 403, "You have exceeded a secondary rate limit.", times=2), [60, 120]),
        (Fault("GET .*comments", 503, times=3), [1, 2, 4]),
        (Fault("GET .*pulls", 0), [1]),
        (Fault("POST", 502, times=2), [1, 2]),
        (Fault("POST", 502, takes_effect=True), [1]),
        (Fault("POST", 0, takes_effect=True), [1]),
    ],
)
def test_passing_faults_end_in_exactly_one_comment(job, hub, waits, fault, expected_waits):
    hub.faults.append(fault)
    job.pull_request(REGRESSION)
    outcome = job.run()
    assert (len(hub.comments), waits, outcome.annotations("warning")) == (1, expected_waits, [])


@pytest.mark.parametrize(
    "fault",
    [
        Fault("POST", 500, times=99),
        Fault("GET .*comments", 500, times=99),
        Fault("POST", 429, headers={"Retry-After": 0}, times=99),
        Fault("POST", 403, "secondary rate limit", times=99),
        Fault("POST", 403, headers={"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": NOW + 3000}),
    ],
)
def test_lasting_faults_are_given_up_within_the_bound(job, hub, waits, fault):
    hub.faults.append(fault)
    job.pull_request(REGRESSION)
    outcome = job.run()
    assert outcome.exit_code == 1
    assert sum(waits) <= 200
    assert hub.count(fault.request) <= 4
    assert "again later" in outcome.annotations("warning")[0]


def test_an_enterprise_url_keeps_its_path(job, hub):
    hub.prefix = "/api/v3"
    job.pull_request(REGRESSION)
    assert job.run().exit_code == 1
    assert len(hub.comments) == 1


@pytest.mark.parametrize("status", [301, 302, 307])
def test_the_token_follows_no_redirect_to_another_host(job, hub, status):
    with Hub(job.origin) as elsewhere:
        hub.faults.append(Fault("GET .*comments", status, headers={"Location": f"{elsewhere.host}/moved"}))
        job.pull_request(REGRESSION)
        outcome = job.run()
    assert elsewhere.requests == []
    assert "another host" in outcome.annotations("warning")[0]


def test_the_token_follows_no_link_to_another_host(job, hub, monkeypatch):
    with Hub(job.origin) as elsewhere:
        monkeypatch.setattr(hub, "_list_comments", lambda *_: (200, [], {"Link": f'<{elsewhere.host}/2>; rel="next"'}))
        job.pull_request(REGRESSION)
        outcome = job.run()
    assert (elsewhere.requests, hub.comments) == ([], [])
    assert "another host" in outcome.annotations("warning")[0]


def test_a_redirect_on_the_same_host_keeps_the_method(job, hub):
    hub.faults.append(Fault("POST", 307, headers={"Location": "/repos/acme/shop/issues/7/comments?renamed=1"}))
    job.pull_request(REGRESSION)
    job.run()
    assert len(hub.comments) == 1


def test_a_token_that_the_server_echoes_is_masked(job, hub):
    hub.faults.append(Fault("POST", 401, f"Bad credentials: {TOKEN}"))
    job.pull_request(REGRESSION)
    log = job.run().log
    assert "Bad credentials" in log
    assert TOKEN not in log
