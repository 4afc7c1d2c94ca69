"""The same retrieval metrics for both runs, from the same files, by pytrec_eval or ir-measures."""

import json
import sys
from statistics import fmean

CUTS = (1, 3, 5, 10)


def rows(name: str) -> list[dict]:
    with open(name, encoding="utf-8") as stream:
        return [json.loads(line) for line in stream]


def by_pytrec_eval(run: dict) -> dict:
    import pytrec_eval

    cuts = ",".join(map(str, CUTS))
    measures = {"map", "recip_rank", f"recall.{cuts}", f"P.{cuts}", f"ndcg_cut.{cuts}"}
    scores = list(pytrec_eval.RelevanceEvaluator(qrels, measures).evaluate(run).values())
    return {name: fmean(query[name] for query in scores) for name in scores[0]}


def by_ir_measures(run: dict) -> dict:
    from ir_measures import AP, RR, P, R, calc_aggregate, nDCG

    return calc_aggregate([AP, RR, *(measure @ k for measure in (R, P, nDCG) for k in CUTS)], qrels, run)


qrels = {row["id"]: dict.fromkeys(row["relevant"], 1) for row in rows("cases.jsonl")}
evaluate = {"pytrec_eval": by_pytrec_eval, "ir-measures": by_ir_measures}[sys.argv[1]]
for side in ("baseline", "candidate"):
    rankings = rows(f"{side}.jsonl")
    print(evaluate({row["id"]: {doc: -float(rank) for rank, doc in enumerate(row["retrieved"])} for row in rankings}))
