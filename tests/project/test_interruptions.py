"""A full disk or Ctrl-C leaves each file as it was or as it should be, and nothing else."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from skatemod.project import atomic
from skatemod.project.outputs import Output, OutputKind
from support.mods import write_mod
from support.vehicle_models import car
from support.writing import ctrl_c, failing_at, full_disk, room_for, tree
from support.writing_commands import WRITING, prepared

SPREAD_STEPS = 4
LAST_STEPS = 6


@pytest.fixture(autouse=True)
def hearing_ctrl_c():
    """A shell's background job, which a test run may be, starts with Ctrl-C ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


# The slow ones write through the same function, and are covered by the test of kills.
QUICK = [each for each in WRITING if not each.__name__.startswith(("import", "tune", "port"))]


@pytest.fixture(params=QUICK, ids=lambda command: command.__name__)
def attempt(request, cli, tmp_path, monkeypatch):
    """Runs one command, each time on the same files. Gives its outcome, and before and after."""
    work, arguments = prepared(request.param, cli, tmp_path, monkeypatch)
    original = shutil.copytree(work, tmp_path / "original")

    def run(trouble):
        for child in work.iterdir():
            atomic.discard(child)
        shutil.copytree(original, work, dirs_exist_ok=True)
        with trouble as steps:
            outcome = cli(*arguments)
        return outcome, tree(work), steps

    run.before = tree(original)
    return run


def test_trouble_at_any_step_leaves_the_old_state_or_the_new(attempt):
    outcome, finished, steps = attempt(failing_at(0, None))
    assert (outcome.code, finished != attempt.before) == (0, True)
    every = range(1, len(steps) + 1)

    for step in {*every[:: 1 + len(steps) // SPREAD_STEPS], *every[-LAST_STEPS:]}:
        outcome, left, _ = attempt(failing_at(step, full_disk))
        assert (outcome.code, left) in [(2, attempt.before), (0, finished)], step
        assert outcome.code == 0 or "cannot write" in outcome.err

        outcome, left, _ = attempt(failing_at(step, ctrl_c))
        assert (outcome.code, left in (attempt.before, finished)) == (130, True), step


def test_a_write_that_the_system_cuts_short_leaves_the_old_state(attempt):
    outcome, left, _ = attempt(room_for(100))

    assert (outcome.code, left) == (2, attempt.before)
    assert "has room" in outcome.err


def test_a_folder_in_the_place_of_a_file_is_not_replaced(cli, tmp_path):
    (tmp_path / "mod/main.lua").mkdir(parents=True)
    (tmp_path / "car.glb").write_bytes(car().glb())
    before = tree(tmp_path)

    outcome = cli("import-kart", tmp_path / "car.glb", tmp_path / "mod", "--force")

    assert (outcome.code, tree(tmp_path)) == (2, before)


def test_a_file_that_is_busy_for_a_moment_is_replaced_all_the_same(tmp_path, monkeypatch):
    def busy():
        raise PermissionError

    monkeypatch.setattr(atomic, "_BUSY_PAUSES_SECONDS", (0,))
    with failing_at(3, busy) as steps:
        Output(tmp_path / "a", OutputKind("text", bool)).write("text")

    assert (steps, tree(tmp_path)) == (["mkdir", "fsync", "replace", "replace"], {"a": b"text"})


def children_of(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_bytes().split()


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")
@pytest.mark.parametrize(
    "command", [["sim", "--ticks", "999999999"], ["explore", "--runs", "99999"]]
)
def test_ctrl_c_ends_the_worker_too(tmp_path, command):
    lua = 'return {on_update = function() sdk.input.down("KeyW") end}'
    before = tree(write_mod(tmp_path, lua))
    arguments = [sys.executable, "-m", "skatemod.cli", *command, tmp_path]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE) as process:
        try:
            while process.poll() is None and not (workers := children_of(process)):
                time.sleep(0.05)
            time.sleep(1)
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=20)[1]
        finally:
            process.kill()

    assert (process.returncode, errors.strip(), tree(tmp_path)) == (130, b"", before)
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(int(worker), 0)
