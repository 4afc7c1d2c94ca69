import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "accuracy.py"
CONFIG = {"cases": "cases.jsonl", "baseline": False, "candidate": "answers.jsonl"}


def folder(name, cases, answers, labels):
    files = {"cases.jsonl": cases, "answers.jsonl": answers, "labels.jsonl": labels}
    return {f"{name}/evalgate.yml": CONFIG} | {
        f"{name}/{file}": [{"id": index, **row} for index, row in enumerate(rows)] for file, rows in files.items()
    }


def test_it_counts_disagreements_and_leaves_out_unknown_labels(suite):
    page = [{"id": "page", "text": "Wait 5 minutes."}]
    data = suite(
        folder("sums", [{"number": 4}] * 3, [{"answer": "4"}] * 3, [{"candidate": it} for it in (True, False, None)])
        | folder(
            "rag",
            [{"grounded": True}] * 3,
            [{"answer": f"Wait {minutes} minutes.", "retrieved": page} for minutes in (5, 6, 7)],
            [{"faithful": it, "number_error": not it} for it in (True, True, False)],
        )
    )
    output = subprocess.run([sys.executable, SCRIPT, data], capture_output=True, text=True, check=True).stdout
    assert "agrees with the labels on 1/2 " in output
    assert "flags 1/2 (50.00%) of the faithful" in output
    assert "flags 1/1 (100.00%) of the answers with a number error" in output
