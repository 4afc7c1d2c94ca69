import json
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "bikeshop"


@pytest.fixture(autouse=True)
def copy_of_the_example(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLE, tmp_path / "bikeshop"))


def test_the_committed_answers_are_the_applications_own(evalgate):
    assert evalgate("record").exit_code == 0
    assert Path("candidate.jsonl").read_text() == (EXAMPLE / "candidate.jsonl").read_text()


def test_edit_record_check_as_the_readme_says(evalgate):
    assert evalgate("check").exit_code == 0

    settings = Path("settings.toml")
    original = settings.read_text()
    settings.write_text(original.replace("max_sentences = 2", "max_sentences = 1"))
    assert evalgate("check").exit_code == 2

    assert evalgate("record").exit_code == 0
    result = evalgate("check", "--format", "json")
    blocked = {finding["case"] for finding in json.loads(result.stdout)["findings"] if finding["blocking"]}
    assert (result.exit_code, blocked) == (1, {"cancellation", "child-seat", "weak-brakes"})

    settings.write_text(original)
    assert [evalgate(name).exit_code for name in ("record", "check")] == [0, 0]
