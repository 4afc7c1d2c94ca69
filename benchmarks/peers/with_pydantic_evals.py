"""The same gate on pydantic-evals, with its display off."""

import json
import re
import sys
from dataclasses import dataclass

from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import Evaluator, EvaluatorContext


def rows(name: str) -> list[dict]:
    with open(name, encoding="utf-8") as stream:
        return [json.loads(line) for line in stream]


@dataclass
class Patterns(Evaluator):
    async def evaluate(self, ctx: EvaluatorContext) -> bool:
        found = {key: [re.search(p, ctx.output, re.IGNORECASE) for p in ctx.metadata[key]] for key in ctx.metadata}
        return all(found["must"]) and not any(found["must_not"])


def passing(side: str) -> set[str]:
    answers = {row["id"]: row["answer"] for row in rows(f"{side}.jsonl")}

    async def replay(case_id: str) -> str:
        return answers[case_id]

    report = dataset.evaluate_sync(replay, progress=False, max_concurrency=1)
    return {case.name for case in report.cases if all(result.value for result in case.assertions.values())}


cases = [
    Case(name=row["id"], inputs=row["id"], metadata={"must": row["must"], "must_not": row["must_not"]})
    for row in rows("cases.jsonl")
]
dataset = Dataset(name="suite", cases=cases, evaluators=[Patterns()])
regressed = passing("baseline") - passing("candidate")
print(f"{len(regressed)} regressed")
sys.exit(1 if regressed else 0)
