import json
from dataclasses import dataclass

import pytest
from hypothesis import settings

from skatemod.cli.main import run
from support.code_coverage import CodeCoverage, note_printed
from support.khronos import validator_errors

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--every-code", action="store_true", help="Fail if a code has no test.")


def pytest_configure(config):
    if config.getoption("--every-code"):
        config.pluginmanager.register(CodeCoverage())


@pytest.fixture(autouse=True, scope="session")
def no_linked_game(tmp_path_factory):
    """Keep every test away from the settings, the cache and the game of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKATEMOD_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("SKATEMOD_GAME_DIR", raising=False)
        yield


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
