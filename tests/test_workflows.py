"""action.yml, every workflow and the image's pins, against linters and against the code."""

import re
import subprocess
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from evalgate.github.settings import read_inputs
from tests.tools import ROOT, program

WORKFLOWS = sorted([*ROOT.glob(".github/workflows/*.yml"), *ROOT.glob("examples/workflows/*.yml")])
WORKFLOWS.append(ROOT / "evalgate/starter/templates/workflow.yml")
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


@pytest.mark.parametrize(
    "command",
    [
        ["check-jsonschema", "--builtin-schema", "vendor.github-actions", "action.yml"],
        ["check-jsonschema", "--builtin-schema", "vendor.github-workflows", *WORKFLOWS],
        ["actionlint", *WORKFLOWS],
        ["zizmor", "--offline", "--strict-collection", "--config", ".github/zizmor.yml", "action.yml", *WORKFLOWS],
    ],
    ids=["action-schema", "workflow-schema", "actionlint", "zizmor"],
)
def test_the_linter_finds_nothing(command):
    finished = subprocess.run([program(command[0]), *command[1:]], cwd=ROOT, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr


@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda path: path.name)
def test_workflows_use_only_the_actions_inputs_and_outputs(workflow):
    text = workflow.read_text()
    for job in yaml.safe_load(text)["jobs"].values():
        for step in job["steps"]:
            if re.search(r"^\./$|OWNER/evalgate", step.get("uses", "")):
                assert step.get("with", {}).keys() <= ACTION["inputs"].keys()
                assert set(re.findall(rf"steps\.{step.get('id')}\.outputs\.([\w-]+)", text)) <= ACTION["outputs"].keys()


@pytest.mark.parametrize("name", ACTION["inputs"])
def test_each_declared_input_is_read_and_has_the_same_default_in_the_image(name):
    variable = f"INPUT_{name.upper()}"
    default = ACTION["inputs"][name].get("default", "")
    assert read_inputs({variable: "true" if default == "false" else "false"}) != read_inputs({})
    if name != "github-token":
        assert read_inputs({variable: default}) == read_inputs({})


def test_the_manual_lists_every_input_and_output():
    manual = (ROOT / "docs/action.md").read_text()
    assert [name for name in (*ACTION["inputs"], *ACTION["outputs"]) if f"`{name}`" not in manual] == []


def test_the_marketplace_accepts_the_description():
    assert len(ACTION["description"]) < 125


def test_the_images_pins_satisfy_the_project():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)$", (ROOT / "entrypoint/requirements.txt").read_text(), re.MULTILINE))
    for requirement in map(Requirement, project["dependencies"] + project["optional-dependencies"]["judge"]):
        pin = pins.get(canonicalize_name(requirement.name))
        assert pin and pin in requirement.specifier, "Run the command at the top of entrypoint/requirements.txt."
