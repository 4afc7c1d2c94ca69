"""Pull requests, as folders in scenarios/, run against real git repositories.

The base commit is `_start` with the scenario's `base/` laid over it. `head/` is laid over that on a branch, and
`later/` on main afterwards. `expected.yml` has:

    exit        the exit status
    blocking    every blocking finding, as "code case"
    noted       findings that must be there without blocking
    says        text that the report, or the error, must hold
    statuses    case -> status
    passing     the candidate's [passed, cases]
    options     the command's options, if not `--base-ref main`
    *_deletes   files that the layer removes
"""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from tests.repository import commit, git, start_branch

SCENARIOS = Path(__file__).parent / "scenarios"


def _lay(scenario, layer, expected, repository):
    if (scenario / layer).is_dir():
        shutil.copytree(scenario / layer, repository, dirs_exist_ok=True)
    for name in expected.get(f"{layer}_deletes", []):
        (repository / name).unlink()


def _named(findings):
    return sorted(" ".join(filter(None, [finding["code"], finding["case"]])) for finding in findings)


@pytest.mark.parametrize("name", sorted(path.parent.name for path in SCENARIOS.glob("*/expected.yml")))
def test_scenario(name, evalgate, tmp_path):
    scenario, repository = SCENARIOS / name, tmp_path / "repository"
    expected = yaml.safe_load((scenario / "expected.yml").read_text())
    shutil.copytree(SCENARIOS / "_start", repository)
    _lay(scenario, "base", expected, repository)
    start_branch(repository)
    _lay(scenario, "head", expected, repository)
    commit(repository)
    if (scenario / "later").is_dir():
        git(repository, "checkout", "--quiet", "main")
        _lay(scenario, "later", expected, repository)
        commit(repository)
        git(repository, "checkout", "--quiet", "change")

    options = expected.get("options", [])
    if "options" not in expected or "-c" in options:
        options = [*options, "--base-ref", "main"]
    result = evalgate("check", *options, "-o", tmp_path / "report.json", cwd=repository)

    report = json.loads((tmp_path / "report.json").read_text())
    assert result.exit_code == expected["exit"], result.output
    assert report["verdict"] == ["passed", "blocked", "error"][expected["exit"]]
    for words in expected.get("says", []):
        assert words in " ".join(result.output.split())
    if expected["exit"] == 2:
        assert "crashed" not in result.output
        return
    assert _named(f for f in report["findings"] if f["blocking"]) == sorted(expected.get("blocking", []))
    assert set(expected.get("noted", [])) <= set(_named(f for f in report["findings"] if not f["blocking"]))
    assert expected.get("statuses", {}).items() <= {case["id"]: case["status"] for case in report["cases"]}.items()
    if "passing" in expected:
        assert [report["summary"]["candidate"]["passed"], report["summary"]["cases"]] == expected["passing"]
