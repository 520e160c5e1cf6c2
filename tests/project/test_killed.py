"""A command that is killed leaves every file whole and in place, and the next one clears up."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from skatemod.cli.main import COMMANDS
from skatemod.project.atomic import SCRATCH_NAMES, UNDO_FILE, discard
from skatemod.project.package import inspect_package
from skatemod.project.writing import recover
from support.mods import write_mod
from support.writing import before_each_change, files_in, tree
from support.writing_commands import (
    INTERACTIVE,
    READ_ONLY,
    SEPARATE_OUTPUTS,
    WRITING,
    built_mod,
    prepared,
)

KILLED_AT_RENAME = """
import os, sys
from skatemod.cli.main import run
renames = []
def hook(event, arguments):
    if event == "os.rename" and not renames.append(1) and len(renames) == 3:
        os.kill(os.getpid(), int(sys.argv[1]))
sys.addaudithook(hook)
run(sys.argv[2:])
"""


def users_files(state):
    return {n: data for n, data in state.items() if data is not None and ".skatemod-" not in n}


def restore(state, folder):
    """Lay out what a kill would have left, long enough ago that nothing can be just starting."""
    discard(folder)
    folder.mkdir()
    for name, content in state.items():
        if content is None:
            (folder / name).mkdir()
        else:
            (folder / name).write_bytes(content)
    for scratch in folder.rglob(SCRATCH_NAMES):
        if (undo := scratch / UNDO_FILE).exists():
            steps = json.loads(undo.read_bytes()) | {"inode": scratch.stat().st_ino}
            undo.write_bytes(json.dumps(steps).encode())
        os.utime(scratch, (0, 0))


def open_each_folder(root):
    for folder in {scratch.parent for scratch in root.rglob(SCRATCH_NAMES)}:
        (inspect_package if (folder / "mod.json").exists() else recover)(folder)


@pytest.mark.parametrize("command", [*WRITING, *SEPARATE_OUTPUTS], ids=lambda c: c.__name__)
def test_a_kill_before_any_file_operation(cli, tmp_path, monkeypatch, command):
    work, arguments = prepared(command, cli, tmp_path, monkeypatch)
    before, states = files_in(work), []

    with before_each_change(work, lambda: states.append(tree(work))):
        outcome = cli(*arguments)

    after = files_in(work)
    assert (outcome.code < 2, after != before, len(states) > 2) == (True, True, True), outcome.err
    shown = set()
    for state in states:
        left = users_files(state)
        for name in {*before, *after, *left}:
            assert left.get(name) in (before.get(name), after.get(name)), name
        # States that differ only in how much has been staged are cleared up alike.
        stage = (*left.items(), any(name.endswith(UNDO_FILE) for name in state))
        if stage not in shown:
            shown.add(stage)
            restore(state, tmp_path / "killed")
            open_each_folder(tmp_path / "killed")
            cleared = files_in(tmp_path / "killed")
            assert cleared in ([left] if command in SEPARATE_OUTPUTS else [before, after])


def test_every_command_is_killed_above_or_writes_nothing():
    tested = {command.__name__.partition("__")[0] for command in (*WRITING, *SEPARATE_OUTPUTS)}

    assert {name.replace("-", "_") for name in COMMANDS} - tested - READ_ONLY <= INTERACTIVE


@pytest.fixture
def half_built(tmp_path):
    """A mod, its files before `build --force`, and a way to kill that between its two files."""
    mod = built_mod(tmp_path / "mod")

    def kill(how):
        command = [sys.executable, "-c", KILLED_AT_RENAME, str(how), "build", "--force", mod]
        assert subprocess.run(command, check=False).returncode != 0
        assert (mod / ".main.edited-1.lua").exists()

    return mod, tree(mod), kill


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL", "SIGHUP"])
def test_after_a_real_kill_the_next_command_undoes_the_rest(cli, half_built, name):
    mod, before, kill = half_built
    kill(getattr(signal, name, signal.SIGTERM).value)

    outcome = cli("check", mod)

    assert (tree(mod), "undid the changes" in outcome.err) == (before, True)


def test_an_edit_made_after_the_kill_is_not_undone(cli, half_built):
    mod, before, kill = half_built
    kill(signal.SIGTERM.value)
    (mod / ".main.edited-1.lua").write_bytes(b"mine")

    cli("check", mod)

    assert tree(mod) == before | {".main.edited-1.lua": b"mine"}


def test_a_kill_while_undoing_is_undone_too(cli, tmp_path, monkeypatch):
    command = next(each for each in WRITING if each.__name__ == "install__again")
    work, arguments = prepared(command, cli, tmp_path, monkeypatch)
    before, states, killed = files_in(work), [], tmp_path / "killed"
    with before_each_change(work, lambda: states.append(tree(work))):
        cli(*arguments)
    restore([s for s in states if any(n.endswith(UNDO_FILE) for n in s)][-1], killed)
    states.clear()
    with before_each_change(killed, lambda: states.append(tree(killed))):
        open_each_folder(killed)

    assert len(states) > 5
    for state in states:
        restore(state, killed)
        open_each_folder(killed)
        assert files_in(killed) == before


def test_a_write_that_is_still_running_is_left_alone(cli, tmp_path):
    mod = built_mod(tmp_path)

    with before_each_change(mod, lambda: recover(mod)):
        assert cli("build", mod, "--force").code == 0

    assert cli("build", mod, "--check").code == 0
    assert (mod / ".main.edited-1.lua").exists()


def test_an_undo_list_that_came_with_a_download_is_not_obeyed(cli, tmp_path):
    steps = {"version": 1, "inode": -1, "files": [["planted", None]], "folders": []}
    files = {f".skatemod-a.tmp/{n}": c for n, c in {UNDO_FILE: steps, "0.old": "x"}.items()}
    mod = write_mod(tmp_path, files=files | {".skatemod-a.tmp/lock": "locked"})

    assert (cli("check", mod).code, Path(mod, "planted").exists()) == (0, False)
