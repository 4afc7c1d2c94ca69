from types import SimpleNamespace

import pytest

from evalgate.github import api
from tests.github.hub import NOW, Hub
from tests.github.job import Job


@pytest.fixture
def hub(tmp_path):
    with Hub(tmp_path / "origin") as hub:
        yield hub


@pytest.fixture
def waits(monkeypatch):
    """The seconds for which the API client would have slept."""
    waits = []
    monkeypatch.setattr(api, "time", SimpleNamespace(sleep=waits.append, time=lambda: NOW))
    return waits


@pytest.fixture
def job(tmp_path, hub, waits, evalgate, monkeypatch):
    def in_process(job, environment):
        with monkeypatch.context() as patch:
            patch.chdir(job.workspace)
            for name, value in environment.items():
                patch.setenv(name, value)
            result = evalgate("action", cwd=job.workspace)
        return result.exit_code, result.stdout + result.stderr

    return Job(tmp_path, hub, in_process)
