"""Time of `evalgate check` grounding answers against shared documents. The aim: 3 s for 10,000 answers."""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DOCUMENTS = 200
RETRIEVED = 5
FILLER = "Keep the vents clear, and ask your installer if the display shows a warning that you do not recognise."


def make_facts(draw: random.Random) -> list[str]:
    number = draw.randint
    return [
        f"The HP{number(100, 999)} heats **{number(80, 400)} litres** to {number(45, 65)} °C in {number(2, 9)} hours.",
        f"A service costs ${number(1, 3)},{number(100, 999)}.50 and is due every {number(6, 24)} months.",
        f"Firmware {number(1, 9)}.{number(0, 20)}.{number(0, 9)} came out on March {number(1, 28)}, 2024.",
        f"Quiet mode runs from {number(7, 11)} pm to {number(4, 7)} am – it saves {number(5, 40)}%.",
        f"Open 10.0.{number(0, 255)}.{number(1, 254)} and wait {draw.choice(('two', 'five', 'twenty'))} seconds.",
    ]


def write_suite(folder: Path, count: int) -> int:
    """Returns how many of the answers are grounded: one in ten has an invented figure."""
    draw = random.Random(0)
    facts = {f"page-{page}": [fact for _ in range(4) for fact in make_facts(draw)] for page in range(DOCUMENTS)}
    documents = {name: f" {FILLER}\n".join(sentences) for name, sentences in facts.items()}
    cases, answers = [], []
    for index in range(count):
        retrieved = draw.sample(list(facts), RETRIEVED)
        source = draw.choice(retrieved)
        steps = [*draw.sample(facts[source], 3), FILLER if index % 10 else "Then wait 777 minutes."]
        text = "\n".join(f"{step}. {sentence}" for step, sentence in enumerate(steps, 1))
        cases.append({"id": index, "question": f"How do I look after heater {index}?", "grounded": True})
        answers.append({"id": index, "answer": text + (f" [{source}]" if index % 3 else ""), "retrieved": retrieved})
    for name, rows in (("cases", cases), ("candidate", answers)):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / "documents.json").write_text(json.dumps(documents))
    config = "cases: cases.jsonl\nbaseline: false\ncandidate: candidate.jsonl\ndocuments: documents.json\n"
    (folder / "evalgate.yml").write_text(config)
    return count - len(range(0, count, 10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=int, nargs="*", default=[10_000, 100_000])
    print(f"{'answers':>9}  {'wall':>8}  {'CPU':>8}")
    for count in parser.parse_args().answers:
        with tempfile.TemporaryDirectory() as folder:
            grounded = write_suite(Path(folder), count)
            started, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = [sys.executable, "-m", "evalgate", "check", "--format", "json"]
            output = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False).stdout
            wall, cpu = time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
        passed = json.loads(output)["summary"]["candidate"]["passed"]
        if passed != grounded:
            sys.exit(f"{passed:,} answers passed, not {grounded:,}.")
        print(f"{count:>9,}  {wall:>6.2f} s  {cpu:>6.2f} s")


if __name__ == "__main__":
    main()
