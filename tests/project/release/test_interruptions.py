"""A full disk or Ctrl-C leaves each file as it was or as it should be, and nothing else."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from skatemod.importers.kart import run as importing
from skatemod.importers.tuning import mod as tuning
from skatemod.project import atomic
from skatemod.project.outputs import Output, OutputKind
from support.karts import write_kart_mod
from support.mods import write_mod
from support.vehicle_models import car
from support.writing import ctrl_c, failing_at, full_disk, room_for, tree

SPREAD_STEPS = 4
LAST_STEPS = 6


@pytest.fixture(autouse=True)
def hearing_ctrl_c():
    """A shell's background job, which a test run may be, starts with Ctrl-C ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def new(cli):
    return "new", "deep/er/mod"


def new_among_files(cli):
    Path("mod").mkdir()
    Path("mod/mine.txt").write_bytes(b"mine")
    return "new", "mod"


def import_kart(cli):
    Path("car.glb").write_bytes(car().glb())
    return "import-kart", "car.glb", "mod"


def import_kart_again(cli):
    cli("new", "mod", "--template", "kart")
    return import_kart(cli)


def tune(cli):
    write_kart_mod(Path("mod"))
    return "tune", "mod", "--write", "--incline", 20


def fix(cli):
    manifest = write_mod(Path("mod")) / "mod.json"
    manifest.write_bytes(b"\xef\xbb\xbf" + manifest.read_bytes())
    return "check", "mod", "--fix"


def build(cli):
    write_mod(Path("mod"), files={"skatemod.toml": "[build]", "src/main.lua": "return {}"})
    cli("build", "mod", "--force")
    Path("mod/src/main.lua").write_bytes(b"-- two\nreturn {}")
    return "build", "mod"


def pack(cli):
    return "pack", write_mod(Path("mod"))


def install(cli):
    return "install", write_mod(Path("mod"), files={"a/b.txt": "b"}), "--to", "game/mods"


def again(command):
    def prepare(cli):
        arguments = command(cli)
        cli(*arguments)
        write_mod(Path("mod"), "-- two\nreturn {}", files={"more.txt": "more"})
        return arguments

    prepare.__name__ = f"{command.__name__}_again"
    return prepare


COMMANDS = [new, new_among_files, import_kart, import_kart_again, tune, fix, build, pack, install]


def only_once(function):
    """Later calls get the first one's list."""
    found = []
    return lambda *arguments: found or found.extend(function(*arguments)) or found


@pytest.fixture(params=[*COMMANDS, again(pack), again(install)])
def attempt(request, cli, tmp_path, monkeypatch):
    """Runs one command, each time on the same files. Gives its outcome, and before and after."""
    work, original = tmp_path / "work", tmp_path / "original"
    work.mkdir()
    monkeypatch.chdir(work)
    arguments = request.param(cli)
    shutil.copytree(work, original)
    # The search and the trials take seconds, and write nothing.
    monkeypatch.setattr(importing, "run_trials", only_once(importing.run_trials))
    monkeypatch.setattr(tuning, "tune_mod", only_once(tuning.tune_mod))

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
