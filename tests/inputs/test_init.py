import json
import re
from pathlib import Path

import pytest
import yaml
from check_jsonschema import main as check_jsonschema
from click.testing import CliRunner

from tests.inputs import other_tools as tools
from tests.inputs.reading import blocked
from tests.repository import git

WORKFLOW = Path(".github/workflows/evalgate.yml")


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def drafted(evalgate, *options):
    assert evalgate("init", *options).exit_code == 0
    assert blocked(evalgate) == []
    return {case["id"]: case for case in yaml.safe_load(Path("evals/cases.yml").read_bytes())}


@pytest.mark.parametrize("in_repository", [False, True])
def test_what_it_writes_passes_and_can_block(evalgate, tmp_path, in_repository):
    if in_repository:
        git(tmp_path, "init")
    drafted(evalgate)
    answers = Path("evals/candidate.jsonl")
    answers.write_text(answers.read_text().replace("30 days", "14 days"))
    assert blocked(evalgate) == ["returns"]


def test_the_editor_hints_lead_to_schemas_that_accept_the_files(evalgate, suite):
    suite({"a.jsonl": tools.WRITERS["openai.jsonl"](tools.WORSE)})
    drafted(evalgate, "a.jsonl")
    for path in map(Path, ["evalgate.yml", "evals/cases.yml", "evals/waivers.yml"]):
        schema = path.parent / re.match(r"# yaml-language-server: \$schema=(\./\S+)", path.read_text())[1]
        assert CliRunner().invoke(check_jsonschema, ["--schemafile", str(schema), str(path)]).exit_code == 0
    for schema in Path("evals/schemas").iterdir():
        assert all((schema.parent / name).exists() for name in re.findall(r'"\$ref": "([^"#]+)', schema.read_text()))


def test_the_workflow_is_the_documented_one(evalgate):
    evalgate("init")
    example = Path(__file__).parents[2] / "examples/workflows/pull-request.yml"
    assert yaml.safe_load(WORKFLOW.read_bytes()) == yaml.safe_load(example.read_bytes())


def test_below_the_root_the_workflow_goes_to_the_root(evalgate, tmp_path):
    git(tmp_path, "init")
    (tmp_path / "apps/desk").mkdir(parents=True)
    assert evalgate("init", cwd=tmp_path / "apps/desk").exit_code == 0
    workflow = yaml.safe_load(WORKFLOW.with_stem("evalgate-apps-desk").read_bytes())
    assert workflow["jobs"]["evalgate"]["steps"][-1]["with"]["config"] == "apps/desk/evalgate.yml"


@pytest.mark.parametrize("name", ["evalgate.yml", "evalgate.yaml", "evals/cases.yml", "evals/candidate.jsonl"])
def test_it_overwrites_nothing(evalgate, suite, name):
    suite({name: "mine"})
    result = evalgate("init")
    assert (result.exit_code, everything()) == (2, {Path(name): b"mine"})
    assert name in result.stderr


def test_an_existing_workflow_is_kept(evalgate, suite):
    suite({str(WORKFLOW): "mine"})
    assert json.loads(evalgate("init", "--format", "json").stdout)["kept"] == [str(WORKFLOW)]
    assert WORKFLOW.read_text() == "mine"


def test_a_failure_leaves_no_half_suite(evalgate, suite):
    suite({".github": "a file"})
    assert (evalgate("init").exit_code, list(everything())) == (2, [Path(".github")])


def test_drafts_hold_an_answer_s_numbers_and_identifiers(evalgate, suite):
    answer = "1. Open **10.0.0.7** [2].\n2. Wait 15 seconds, and quote order AB-1234 for your 3 books."
    suite({"a.jsonl": [{"id": "007", "question": "How do I renew 3 books?", "answer": answer}]})
    assert drafted(evalgate, "a.jsonl")["007"]["contains"] == ["10.0.0.7", "15 seconds", "AB-1234"]
    suite({"a.jsonl": [{"id": "007", "answer": answer.replace("15", "50")}]})
    assert blocked(evalgate) == ["007"]


def test_a_draft_holds_only_what_every_sample_says(evalgate, suite):
    suite({"a.csv": "id,sample,answer\na,1,Gate 4 at 9:30\na,2,Gate 4 soon\n"})
    assert drafted(evalgate, "a.csv")["a"]["contains"] == ["4"]


@pytest.mark.parametrize("answer", ["Certainly.", "👍", "好", "no", "\x1b[1m: #\u2028'", "", None, {"ok": True}])
def test_an_answer_with_no_numbers_still_gives_a_valid_suite(evalgate, suite, answer):
    suite({"a.json": {"null": answer}})
    assert list(drafted(evalgate, "a.json")) == ["null"]


@pytest.mark.parametrize("name", tools.WRITERS)
def test_it_drafts_from_every_format(evalgate, suite, name):
    suite({name: tools.WRITERS[name](tools.WORSE)})
    cases = drafted(evalgate, name)
    assert [case.get("contains") for case in cases.values()] == [["9:00"], ["50 cents"], None]
    [waiver] = yaml.safe_load(Path("evals/waivers.yml").read_bytes())
    assert (waiver["case"], waiver["code"]) == (list(cases)[2], "no-answer")


def test_fields_and_select_go_into_the_config(evalgate, suite):
    rows = tools.promptfoo_rows(tools.WORSE) + tools.promptfoo_rows(tools.GOOD, "large", column=1, elapsed=5)
    suite({"my results.json": tools.promptfoo(rows)})
    cases = drafted(evalgate, "my results.json", "--select", "large", "--field", "latency_ms=elapsed")
    assert cases["fee"]["contains"] == ["20 cents"]
