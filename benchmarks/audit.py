"""Time of `evalgate audit` on made-up suites of growing size, as a whole process.

python benchmarks/audit.py [CASES ...]
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

THINGS = ("kayak", "tent", "ladder", "projector", "trailer", "telescope", "drill")
FILLER = "Bring a card with your photograph, and sign the form at the front desk."


def made_up_case(number: int) -> tuple[dict, dict, dict]:
    """A case and its two answers. Most are loose, since a survivor costs more time than a mutant that is caught."""
    thing, price, days = THINGS[number % len(THINGS)], 20 + number, 2 + number % 9
    fact = f"The {thing} costs ${price} a day, for up to {days} days."
    question, before, checks = (
        (f"What does the {thing} cost?", fact, {"must": [str(price), thing], "must_not": "free of charge"}),
        (f"Can I return {thing} {number} late?", f"No, it is due by 09:00. {fact}", {"must": r"\b(no|not)\b"}),
        (f"What do {days} days cost?", f"{fact} The total is ${price * days}.", {"number": price * days}),
        (f"How long may I keep the {thing}?", fact, {"contains": f"{days} days", "grounded": True, "relevant": "list"}),
    )[number % 4]
    case = {"id": number, "question": question, **checks, "examples": {"pass": before, "fail": "Ask at the desk."}}
    row = {"id": number, "retrieved": [{"id": "list", "text": fact}, {"id": "desk", "text": FILLER}], "cited": ["list"]}
    return case, row | {"answer": f"{before} {FILLER}"}, row | {"answer": f"{before} We open at the usual time."}


def measure(size: int, folder: Path) -> list[float]:
    options = []
    columns = zip(*map(made_up_case, range(size)), strict=True)
    for name, rows in zip(("cases", "baseline", "candidate"), columns, strict=True):
        (folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        options += f"--{name}", f"{name}.jsonl"
    command = [sys.executable, "-m", "evalgate", "audit", *options, "--format", "json"]
    cpu, wall = cpu_seconds(), time.perf_counter()
    output = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    cpu, wall = cpu_seconds() - cpu, time.perf_counter() - wall
    report = json.loads(output)
    assert not report["not_audited"]
    return [
        size,
        report["mutants"],
        len(report["survivors"]),
        len(report["check_mutants"]),
        wall,
        cpu,
        1e3 * cpu / size,
    ]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [measure(int(size), Path(folder)) for size in sys.argv[1:] or (1000, 10_000)]
    headers = ["cases", "mutants", "survivors", "check mutants", "wall s", "CPU s", "CPU ms a case"]
    print(tabulate(rows, headers, floatfmt=".2f"))


if __name__ == "__main__":
    main()
