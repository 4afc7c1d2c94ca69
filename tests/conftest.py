import json
import os
import uuid

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from evalgate.cli import cli

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path_factory):
    """No test may use a developer's API key or cache, or take itself for the Action."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "GITHUB_", "INPUT_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("EVALGATE_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache" / uuid.uuid4().hex))


@pytest.fixture
def evalgate(monkeypatch):
    """Runs the command in this process."""

    def run(*arguments, cwd=None):
        with monkeypatch.context() as patch:
            if cwd is not None:
                patch.chdir(cwd)
            return CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)

    return run


@pytest.fixture
def suite(tmp_path, monkeypatch):
    """Writes files into an empty working directory. A value that is not text is saved in the file's syntax."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else _serialised(path.suffix, content).encode())
        return tmp_path

    return write


def _serialised(extension, content):
    if isinstance(content, str):
        return content
    if extension == ".jsonl":
        return "".join(json.dumps(row) + "\n" for row in content)
    if extension in (".yml", ".yaml"):
        return yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
    return json.dumps(content, indent=1)
