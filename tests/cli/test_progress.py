"""Long work shows its progress on stderr, and only on a terminal."""

import re
import sys

import pytest

from skatemod.templates.scaffold import create_mod
from support.vehicle_models import car

LONG_WORK = {
    "Simulating": ("basic", ["sim", "mod", "--ticks", "3000"]),
    "Testing": ("basic", ["test", "mod"]),
    "Exploring": ("basic", ["explore", "mod", "--runs", "1"]),
    "Tuning": ("kart", ["tune", "mod"]),
    "Importing": ("basic", ["import-kart", "car.glb", "imported"]),
}


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    def command_of(label, on_terminal):
        template, arguments = LONG_WORK[label]
        create_mod(tmp_path / "mod", template)
        (tmp_path / "car.glb").write_bytes(car().glb())
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
        return cli(*arguments, "--format", "json")

    return command_of


@pytest.mark.parametrize("label", LONG_WORK)
def test_a_terminal_sees_a_bar_and_stdout_stays_json(run, label):
    outcome = run(label, on_terminal=True)

    assert outcome.json["ok"]
    assert re.search(rf"{label}.*\d%", outcome.err)


def test_a_log_sees_none(run):
    outcome = run("Simulating", on_terminal=False)

    assert (outcome.code, outcome.err) == (0, "")
