import shutil
import subprocess

import pytest

from evalgate.reports.gfm import code
from evalgate.reports.waiving import waive_command
from tests.reports.inspection import Rendered

IDS = ["plain", "two words", "it's", "$HOME", "a;b", "`echo a`", "a\nb", "a  b", "##[x", "é\t😀", "*", "!!", "a\\b"]


def arguments(command):
    """What bash passes on, when the command is copied from the rendered comment."""
    (copied,) = Rendered(code(command, 600)).inside("code")
    script = f"evalgate() {{ printf '%s\\0' \"$@\"; }}; {copied}"
    return subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout.decode().split("\0")[:-1]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("text", IDS)
def test_a_shell_reads_back_the_id_and_the_options(text):
    assert arguments(waive_command(text, ["-c", text])) == ["waive", text, "--reason", "...", "-c", text]


def test_an_id_that_looks_like_an_option_comes_last():
    assert waive_command("--prune", ["-c", "a.yml"]) == 'evalgate waive --reason "..." -c a.yml -- --prune'


def test_the_suite():
    assert waive_command(None, []) == 'evalgate waive --suite --reason "..."'


@pytest.mark.parametrize("text", ["x" * 700, "\n" * 200])
def test_a_command_is_never_cut_short(text):
    assert waive_command(text, []) == 'evalgate waive CASE --reason "..."'
