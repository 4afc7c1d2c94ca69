"""The least that does the job: no validation, no normalising, no report."""

import json
import re
import sys


def rows(name: str) -> list[dict]:
    with open(name, encoding="utf-8") as stream:
        return [json.loads(line) for line in stream]


def passes(case: dict, answer: str) -> bool:
    return all(re.search(p, answer, re.IGNORECASE) for p in case["must"]) and not any(
        re.search(p, answer, re.IGNORECASE) for p in case["must_not"]
    )


baseline, candidate = ({row["id"]: row["answer"] for row in rows(f"{s}.jsonl")} for s in ("baseline", "candidate"))
results = [(passes(case, baseline[case["id"]]), passes(case, candidate[case["id"]])) for case in rows("cases.jsonl")]
regressed = results.count((True, False))
print(f"{regressed} regressed")
sys.exit(1 if regressed else 0)
