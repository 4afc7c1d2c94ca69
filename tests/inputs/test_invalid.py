"""Each folder of tests/invalid has bad files, which replace their namesakes in _start, and the expected message."""

import shutil
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1] / "invalid"


def lay_out(folder, target):
    replaced = {path.name.partition(".")[0] for path in folder.iterdir()}
    for path in (ROOT / "_start").iterdir():
        if path.stem not in replaced:
            shutil.copy(path, target)
    shutil.copytree(folder, target, dirs_exist_ok=True)


def test_the_start_is_valid(evalgate):
    assert evalgate("check", cwd=ROOT / "_start").exit_code == 0


@pytest.mark.parametrize("name", sorted(path.parent.name for path in ROOT.glob("*/expected.yml")))
def test_the_message_names_the_place_and_the_cause(evalgate, tmp_path, name):
    lay_out(ROOT / name, tmp_path)
    expected = yaml.safe_load((ROOT / name / "expected.yml").read_bytes())
    result = evalgate("check")
    assert (result.exit_code, result.stdout) == (2, "")
    message = result.stderr.splitlines()[0]
    assert message.startswith(f"error: {expected['at']}: ")
    assert [words for words in expected["says"] if words not in message] == [], message
