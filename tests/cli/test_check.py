import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from evalgate import run

FILES = {
    "evalgate.yml": {"cases": "cases.yml", "baseline": "old.json", "candidate": "new.json"},
    "cases.yml": [{"id": "dogs", "contains": "lead", "examples": {"pass": "A lead.", "fail": "A leader."}}],
    "old.json": {"dogs": "On a lead."},
    "new.json": {"dogs": "Yes."},
}


def verdict(path):
    return json.loads(Path(path).read_text())["verdict"]


def test_report_only_turns_a_block_into_success_and_nothing_else(suite, evalgate):
    suite(FILES)
    assert evalgate("check").exit_code == 1
    assert evalgate("check", "--report-only", "-o", "report.json").exit_code == 0
    assert verdict("report.json") == "blocked"
    assert evalgate("check", "--report-only", "--candidate", "absent.json").exit_code == 2


def test_options_stand_in_for_the_config(suite, evalgate):
    suite({name: content for name, content in FILES.items() if name != "evalgate.yml"})
    inputs = ["--cases", "cases.yml", "--candidate", "new.json"]
    assert evalgate("check", *inputs, "--baseline", "old.json").exit_code == 1
    assert evalgate("check", "--cases", "cases.yml", "--candidate", "old.json", "--baseline", "false").exit_code == 0
    outside_git = evalgate("check", *inputs)
    assert (outside_git.exit_code, "baseline: false" in outside_git.stderr) == (2, True)


def test_paths_in_a_config_are_relative_to_it(suite, evalgate):
    suite({f"evals/{name}": content for name, content in FILES.items()})
    report = json.loads(evalgate("check", "-c", "evals/evalgate.yml", "--format", "json").stdout)
    assert report["findings"][0]["location"] == {"path": "evals/cases.yml", "line": 1}


def test_problems_in_every_file_are_reported_at_once(suite, evalgate):
    suite(FILES | {"cases.yml": "- id: a\n  mustnot: x\n- id: b\n  must: (\n", "old.json": "{", "waivers.yml": "- {}"})
    result = evalgate("check")
    assert (result.exit_code, result.stdout) == (2, "")
    for place in ("cases.yml:2", "cases.yml:4", "old.json:1", "waivers.yml:1"):
        assert place in result.stderr


def test_no_verdict_replaces_an_earlier_report(suite, evalgate):
    suite(FILES | {"new.json": {"dogs": "A lead."}})
    evalgate("check", "-o", "out/report.json")
    assert verdict("out/report.json") == "passed"
    suite({"new.json": "{"})
    result = evalgate("check", "-o", "out/report.json", "--format", "json")
    assert (result.exit_code, verdict("out/report.json"), json.loads(result.stdout)["verdict"]) == (2, "error", "error")


def test_a_report_never_overwrites_answers(suite, evalgate):
    suite(FILES)
    assert evalgate("check", "-o", "new.json").exit_code == 2
    assert json.loads(Path("new.json").read_text()) == FILES["new.json"]


@pytest.mark.parametrize("error", [ZeroDivisionError(), MemoryError(), KeyboardInterrupt(), RecursionError()])
def test_a_crash_is_no_verdict(error, suite, evalgate, monkeypatch):
    def crash(*arguments):
        raise error

    suite(FILES)
    monkeypatch.setattr(run, "decide", crash)
    result = evalgate("check", "--report-only", "-o", "report.json")
    assert (result.exit_code, verdict("report.json")) == (2, "error")
    assert "Traceback" not in result.output


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_full_standard_output_is_no_verdict(suite):
    suite(FILES | {"new.json": {"dogs": "A lead."}})
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "evalgate", "check", "-o", "report.json"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, verdict("report.json")) == (2, "error")
    assert "No space left" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_write_that_fails_half_way_leaves_no_report(suite):
    import resource

    folder = suite(FILES | {"report.json": '{"version": 1, "verdict": "passed"}'})
    result = subprocess.run(
        [sys.executable, "-B", "-m", "evalgate", "check", "-o", "report.json"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert result.returncode == 2
    assert sorted(os.listdir(folder)) == sorted(FILES)


def test_validate_decides_nothing_and_needs_no_base(suite, evalgate):
    suite(FILES | {"evalgate.yml": {"cases": "cases.yml", "candidate": "new.json"}})
    result = evalgate("validate", "--format", "json")
    assert result.exit_code == 0
    assert {"valid": True, "cases": 1, "checks": 1, "examples": 2, "answers": 1}.items() <= json.loads(
        result.stdout
    ).items()


@pytest.mark.parametrize("command", ["validate", "check"])
@pytest.mark.parametrize(("outcome", "example"), [("pass", "A leash."), ("fail", "No lead needed.")])
def test_an_example_graded_the_other_way_is_named(command, outcome, example, suite, evalgate):
    suite(FILES | {"cases.yml": f"- id: dogs\n  contains: lead\n  examples:\n    {outcome}:\n      - {example}\n"})
    result = evalgate(command)
    assert result.exit_code == 2
    assert f"cases.yml:5: Case “dogs”: the example “{example}” should {outcome}" in result.stderr
