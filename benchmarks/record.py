"""How close `evalgate record` comes to the ideal: cases x delay / concurrency. Whole process, for each target."""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

DELAY = 0.1
TARGET_RATIO = 1.25
APP = f"""\
import time

def plain(case):
    time.sleep({DELAY})
    return "ok"

async def awaited(case):
    import asyncio
    await asyncio.sleep({DELAY})
    return "ok"
"""


async def respond(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    await reader.readuntil(b"}\n")  # the end of the case
    await asyncio.sleep(DELAY)
    writer.write(b"HTTP/1.0 200 OK\r\nContent-Length: 2\r\n\r\nok")
    writer.close()


def start_server() -> str:
    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(respond, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"


def seconds_to_record(folder: Path, options: list[str], cases: int) -> float:
    command = [sys.executable, "-m", "evalgate", "record", "--cases", "cases.jsonl", "-o", "answers.jsonl", *options]
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, env=os.environ | {"no_proxy": "*"}, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - started
    answers = [json.loads(line).get("answer") for line in (folder / "answers.jsonl").read_text().splitlines()]
    assert answers == ["ok"] * cases
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--concurrency", type=int, default=32)
    arguments = parser.parse_args()
    ideal = arguments.cases * DELAY / arguments.concurrency
    targets = {
        "command": ["--command", f"sleep {DELAY}; echo ok"],
        "function": ["--python", "app:plain"],
        "async function": ["--python", "app:awaited"],
        "url": ["--url", start_server()],
    }
    print(f"{arguments.cases:,} cases, concurrency {arguments.concurrency}: ideal {ideal:.2f} s, aim {TARGET_RATIO}x")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "app.py").write_text(APP)
        cases = ({"id": f"c{n}", "question": f"Question {n}?", "contains": "ok"} for n in range(arguments.cases))
        (folder / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
        for target, options in targets.items():
            seconds = seconds_to_record(folder, [*options, f"--concurrency={arguments.concurrency}"], arguments.cases)
            print(f"{target:15} {seconds:6.2f} s  {seconds / ideal:.2f}x")


if __name__ == "__main__":
    main()
