"""Files for a small suite that the loopback judge grades: it fails an answer with "rude" in it."""

import json

POLITE = "Is polite."


def lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def labelled(good=6, bad=6, bad_word="rude", **fields):
    """With another `bad_word`, the judge misses the bad answers."""
    answers = [(f"kind {n}", "pass") for n in range(good)] + [(f"{bad_word} {n}", "fail") for n in range(bad)]
    return [{"id": text, "question": "Hello?", "answer": text, "human": human, **fields} for text, human in answers]


def files(candidate="kind again", labels=None, provider="openai", checks=None, **judge):
    judge |= {"provider": provider, "model": "m"} | ({"labels": "labels.jsonl"} if labels else {})
    config = {"cases": "cases.json", "baseline": "old.jsonl", "candidate": "new.jsonl", "judge": judge}
    return {
        "evalgate.yml": json.dumps(config),
        "cases.json": json.dumps([{"id": "hours", "question": "Open?", "rubric": POLITE, **(checks or {})}]),
        "old.jsonl": lines([{"id": "hours", "answer": "kind"}]),
        "new.jsonl": lines([{"id": "hours", "answer": candidate}]),
        "labels.jsonl": lines(labels or []),
    }
