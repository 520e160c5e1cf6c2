import json
import os
from dataclasses import dataclass
from functools import cache

import pytest
from hypothesis import settings

from skatemod.base.worker import client
from skatemod.cli.main import run
from skatemod.templates import scaffold
from support.code_coverage import CodeCoverage, note_printed
from support.forked_workers import ForkedWorkers
from support.khronos import validator_errors

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--every-code", action="store_true", help="Fail if a code has no test.")


def pytest_configure(config):
    config.addinivalue_line("markers", "spawned_workers: start workers as users' commands do")
    # Tests start hundreds of processes, and each would compile the source again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if config.getoption("--every-code"):
        config.pluginmanager.register(CodeCoverage())


@pytest.fixture(autouse=True, scope="session")
def no_linked_game(tmp_path_factory):
    """Keep every test away from the settings, the cache and the game of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKATEMOD_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("SKATEMOD_GAME_DIR", raising=False)
        yield


@pytest.fixture(autouse=True, scope="session")
def forked_workers():
    """Gives the function that they replace."""
    spawn = client._spawn
    client._spawn = workers = ForkedWorkers(spawn)
    yield spawn
    workers.close()


@pytest.fixture(autouse=True, scope="session")
def models_built_once():
    """Hundreds of tests begin with a template, whose models take a while to build."""
    scaffold._generated_assets = cache(scaffold._generated_assets)


@pytest.fixture(autouse=True)
def spawned_workers(request, forked_workers):
    if request.node.get_closest_marker("spawned_workers"):
        request.getfixturevalue("monkeypatch").setattr(client, "_spawn", forked_workers)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a skatemod command line in this process."""

    def invoke(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        outcome = Outcome(code, *capsys.readouterr())
        note_printed(outcome.out)
        return outcome

    return invoke


@pytest.fixture
def assert_valid_glb(subtests):
    """Ask the Khronos validator in a subtest, so that only this skips where it is missing."""

    def validate(*paths):
        with subtests.test("the Khronos validator"):
            assert validator_errors(*paths) == []

    return validate
