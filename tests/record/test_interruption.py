import asyncio
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from evalgate.record.command import Command
from evalgate.record.settings import Settings
from tests.record.project import CASES, TARGETS, files, logged, outcomes, wait_until

OLD = '{"id": "ant", "answer": "old"}\n'
# While `stall` exists: ant is answered, ape fails, and bee hangs with a child of its own.
BODY = """
if os.path.exists("stall") and case["id"] == "ape":
    raise RuntimeError
if os.path.exists("stall") and case["id"] == "bee":
    child = subprocess.Popen(["sh", "-c", "trap '' TERM INT HUP; sleep 600"])
    note("pids.log", f"{os.getpid()} {child.pid}")
    time.sleep(600)
return case["id"]
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.fixture
def stalled(suite):
    """Starts a real `evalgate record`, and returns it once it hangs on the last case."""
    started = []

    def start(target="python"):
        project = files(BODY, target, concurrency=1, config={"watch": "prompt.txt"})
        suite(project | {"answers.jsonl": OLD, "prompt.txt": "Be kind.", "stall": ""})
        started.append(
            subprocess.Popen([sys.executable, "-m", "evalgate", "record"], stderr=subprocess.PIPE, text=True)
        )
        wait_until(lambda: logged("pids.log"))
        Path("stall").unlink()
        Path("calls.log").unlink()
        return started[0]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def kill(process):
    process.kill()
    process.wait()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_loses_nothing_leaves_nothing_running_and_resumes(evalgate, stalled, target, stop):
    process = stalled(target)
    assert all(map(is_running, logged("pids.log")))
    process.send_signal(stop)
    _, errors = process.communicate(timeout=30)

    wait_until(lambda: not any(map(is_running, logged("pids.log"))))
    assert Path("answers.jsonl").read_text() == OLD
    if stop != signal.SIGKILL:
        assert process.returncode == 2
        assert errors.startswith("error: Interrupted.")
        assert errors.count("\n") == 1

    assert "Resuming with 1 answer" in evalgate("record").stderr
    assert logged() == ["ape", "bee"]
    assert outcomes() == {"ant": "ant", "ape": "ape", "bee": "bee"}
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("prompt.txt", "kind", "curt"),
        ("cases.json", "Say ant.", "Say ant!"),
        ("cases.json", '"id": "ant"', '"id": "ant", "metadata": 1'),
        ("app.py", "600", "601"),
        ("evalgate.yml", '"python": "app:answer"', f'"command": {json.dumps(TARGETS["command"])}'),
    ],
    ids=["watched file", "question", "metadata", "module", "target"],
)
def test_nothing_is_reused_after_a_change(evalgate, stalled, name, old, new):
    kill(stalled())
    Path(name).write_text(Path(name).read_text().replace(old, new))
    evalgate("record")
    assert logged() == ["ant", "ape", "bee"]


def test_a_changed_check_or_time_limit_costs_nothing(evalgate, stalled):
    kill(stalled())
    Path("cases.json").write_text(json.dumps([case | {"must": "a"} for case in CASES]))
    evalgate("record", "--timeout", "99")
    assert logged() == ["ape", "bee"]


def test_restart_asks_again(evalgate, stalled):
    kill(stalled())
    evalgate("record", "--restart")
    assert logged() == ["ant", "ape", "bee"]


def test_a_filtered_run_and_a_torn_line_leave_the_progress_usable(evalgate, stalled):
    kill(stalled())
    with Path(".answers.jsonl.partial").open("a") as journal:
        journal.write('0123 {"id": "bee", "ans')
    evalgate("record", "--id", "bee")
    evalgate("record")
    assert logged() == ["bee", "ape", "bee"]


def test_two_runs_cannot_share_a_file(evalgate, stalled):
    stalled()
    result = evalgate("record")
    assert (result.exit_code, logged()) == (2, [])
    assert "Another evalgate record" in result.stderr


@pytest.mark.parametrize("steps", range(1, 8))
def test_a_command_can_be_stopped_at_any_point_of_its_start(tmp_path, steps):
    async def start_and_stop():
        call = asyncio.create_task(Command(Settings(str(tmp_path), None), "sleep 20; true").call(b"{}\n"))
        for _ in range(steps):
            time.sleep(0.02)  # The shell starts its child while the event loop stands still.
            await asyncio.sleep(0)
        call.cancel()
        stopped, _ = await asyncio.wait([call], timeout=10)
        return stopped

    assert asyncio.run(start_and_stop())
