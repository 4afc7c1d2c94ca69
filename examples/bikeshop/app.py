"""A support bot with no model: it finds the best section in docs/ and quotes its opening sentences."""

import json
import re
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).parent
SETTINGS = tomllib.loads((HERE / "settings.toml").read_text(encoding="utf-8"))
FILLER = {"a", "an", "be", "for", "how", "is", "on", "or", "that", "the", "you"}


def keywords(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", text.lower())) - FILLER


def search(question: str) -> list[tuple[str, str]]:
    """(document id, section text), by how many words the section's heading shares with the question."""
    hits = []
    for path in sorted(HERE.glob("docs/*.md")):
        for heading, text in re.findall(r"^## (.+)\n(.+)", path.read_text(encoding="utf-8"), re.MULTILINE):
            if shared := keywords(heading) & keywords(question):
                hits.append((-len(shared), path.stem, text))
    return [(document, text) for _, document, text in sorted(hits)]


def answer(case: dict) -> dict:
    hits = search(case["question"])
    if not hits:
        return {"answer": SETTINGS["fallback"], "retrieved": [], "cited": []}
    document, text = hits[0]
    sentences = re.split(r"(?<=\.) ", text)[: SETTINGS["max_sentences"]]
    retrieved = list(dict.fromkeys(name for name, _ in hits))
    return {"answer": " ".join(sentences), "retrieved": retrieved, "cited": [document]}


if __name__ == "__main__":
    print(json.dumps(answer(json.load(sys.stdin))))
