import json

import pytest


@pytest.fixture
def audit(evalgate, suite):
    """The JSON audit of one case. `answer` is a text, a JSON value, or a whole row."""

    def run(answer, question="", files=None, **checks):
        row = answer if isinstance(answer, dict) and "answer" in answer else {"answer": answer}
        suite(
            {
                "evalgate.yml": {"cases": "cases.json", "candidate": "candidate.jsonl", "baseline": False},
                "cases.json": [{"id": "a", "question": question, **checks}],
                "candidate.jsonl": [{"id": "a", **row}],
                **(files or {}),
            }
        )
        result = evalgate("audit", "--format", "json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run
