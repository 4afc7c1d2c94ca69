import json
from pathlib import Path

import pytest

from tests.record.project import CASES, files, logged, outcomes, rows

OLD = "".join(f'{{"id":"{name}",  "answer": "old"}}\n' for name in ("gone", "bee", "ant"))


def test_rows_are_in_the_suites_order_however_they_arrive(evalgate, suite):
    suite(files("time.sleep(0.2 * (case['id'] == 'ant'))\nreturn str(case['sample'])", "python", config={"samples": 2}))
    evalgate("record")
    expected = [(case["id"], sample, str(sample)) for case in CASES for sample in (1, 2)]
    assert [(row["id"], row["sample"], row["answer"]) for row in rows()] == expected
    assert sorted(path.name for path in Path().iterdir()) == sorted([*files(), "answers.jsonl", "calls.log"])


def test_a_finished_run_is_not_a_cache(evalgate, suite):
    suite(files(target="python"))
    evalgate("record")
    evalgate("record")
    assert len(logged()) == 6


@pytest.mark.parametrize(
    ("options", "asked"),
    [(["--id", "ape"], ["ape"]), (["--tag", "a"], ["ant", "ape"]), (["--tag", "b", "--id", "ape"], ["ape", "bee"])],
)
def test_filters_keep_other_rows_and_deleted_cases_go(evalgate, suite, options, asked):
    suite(files(target="python") | {"answers.jsonl": OLD})
    summary = json.loads(evalgate("record", "--format", "json", *options).stdout)
    assert sorted(logged()) == asked
    assert list(outcomes().items()) == [(name, name if name in asked else "old") for name in ("ant", "ape", "bee")]
    assert (summary["recorded"], summary["kept"], summary["removed"]) == (len(asked), 3 - len(asked), 1)


def test_a_part_of_the_cases_deletes_nothing(evalgate, suite):
    suite(files(target="python") | {"answers.jsonl": OLD, "part.json": json.dumps(CASES[:1])})
    evalgate("record", "--cases", "part.json")
    assert outcomes() == {"ant": "ant", "gone": "old", "bee": "old"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--id", "apee"], "Did you mean “ape”?"), (["--tag", "c"], "No case has the tag"), (["--shard", "3/2"], "I/N")],
)
def test_a_mistyped_filter_is_refused(evalgate, suite, options, cause):
    suite(files())
    result = evalgate("record", *options)
    assert (result.exit_code, logged()) == (2, [])
    assert cause in result.stderr


def test_only_missing_asks_for_errors_and_stale_rows(evalgate, suite):
    body = "return {'error': 'down'} if case['id'] == 'ape' and os.path.exists('outage') else case['id']"
    suite(files(body, "python") | {"outage": ""})
    evalgate("record")
    Path("outage").unlink()
    Path("cases.json").write_text(json.dumps([*CASES[:2], CASES[2] | {"question": "Say bee, please."}]))
    evalgate("record", "--only-missing")
    assert sorted(logged()[3:]) == ["ape", "bee"]
    assert outcomes() == {"ant": "ant", "ape": "ape", "bee": "bee"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("answers.jsonl", "notes that someone needs\n"),
        ("answers.jsonl", '{"custom_id": "ant", "response": {}}\n'),
        ("answers.jsonl", '{"id": "ant", "answer": "x", "reviewer": "kept by another tool"}\n'),
        ("answers.jsonl", '{"id": "ant", "question": "a case", "must": "x"}\n'),
        ("answers.csv", "id,answer\nant,x\n"),
    ],
)
def test_a_file_in_another_format_is_never_overwritten(evalgate, suite, name, content):
    suite(files(config={"candidate": name}) | {name: content})
    result = evalgate("record")
    assert (result.exit_code, Path(name).read_text(), logged()) == (2, content, [])
    assert name in result.stderr


def test_it_needs_no_config(evalgate, suite):
    suite({"cases.json": json.dumps(CASES)})
    assert evalgate("record", "--cases", "cases.json", "--command", "echo hi", "-o", "new/out.jsonl").exit_code == 0
    assert set(outcomes("new/out.jsonl").values()) == {"hi"}


def test_it_can_write_the_baseline(evalgate, suite):
    suite(files(target="python", config={"baseline": "before.jsonl"}) | {"before.jsonl": OLD})
    assert evalgate("record", "-o", "before.jsonl").exit_code == 0
    assert outcomes("before.jsonl")["ant"] == "ant"


def test_watch_must_not_cover_the_answers(evalgate, suite):
    suite(files(config={"watch": "*.js*"}))
    for _ in range(2):
        result = evalgate("record")
        assert result.exit_code == 2
        assert "under watch" in result.stderr
    assert len(logged()) == 3


def test_shards_cover_the_suite_once(evalgate, suite):
    cases = [{"id": f"case-{number}", "contains": f"case-{number}"} for number in range(30)]
    suite(files(target="python", cases=cases, config={"candidate": "out/*.jsonl"}))
    assert "--shard" in evalgate("record").stderr
    for index in (1, 2, 3):
        assert evalgate("record", "--shard", f"{index}/3").exit_code == 0
        assert rows(f"out/{index}-of-3.jsonl")
    assert sorted(logged()) == sorted(case["id"] for case in cases)
    assert evalgate("check").exit_code == 0


def test_an_empty_shard_does_no_harm(evalgate, suite):
    suite(files(target="python", cases=CASES[:1], config={"candidate": "out/*.jsonl"}))
    assert [evalgate("record", "--shard", f"{index}/2").exit_code for index in (1, 2)] == [0, 0]
    assert evalgate("check").exit_code == 0
