"""Windows' habits, imitated where the system lacks them."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.base.worker.client import Worker
from skatemod.cli.windows_shell import close_quotes, expand_home
from skatemod.project import atomic
from skatemod.project.outputs import Output
from skatemod.reports.junit import JUNIT
from support.mods import write_mod
from support.writing import failing_at, tree


@pytest.mark.parametrize("command", ["check", "sim", "test"])
def test_wildcards_that_the_shell_left_are_expanded(cli, tmp_path, command):
    test = {"tests/a_test.lua": 'it("runs", function(game) game:run(1) end)'}
    mods = [write_mod(tmp_path / "[old]" / name, id=name, files=test) for name in ("a1", "a2")]
    write_mod(tmp_path / "[old]/b", "not Lua")

    expanded = cli(command, tmp_path / "[old]/a*", "--format", "json")

    assert (expanded.code, expanded.out) == (0, cli(command, *mods, "--format", "json").out)


def test_a_wildcard_that_matches_nothing_is_no_pass(cli, tmp_path):
    outcome = cli("check", tmp_path / "a*")

    assert (outcome.code, "a* does not exist" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r'x check "my mod\" --strict', r'x check "my mod\\" --strict'),
        (r'x install "my mod\" --to="new mods\"', r'x install "my mod\\" --to="new mods\\"'),
        (r'x check "my mod\\" "my mod"', None),
        (r'x sim --set "size=9\" wide" --set "name=\"a b\""', None),
    ],
)
def test_a_backslash_after_a_folder_does_not_hide_the_quote(tmp_path, monkeypatch, typed, meant):
    monkeypatch.chdir(tmp_path)
    Path("my mod\\").mkdir()

    assert close_quotes(typed) == (meant or typed)


def test_a_tilde_is_the_home_folder_only_before_a_slash():
    assert Path(expand_home("~/kart.glb")) == Path.home() / "kart.glb"
    assert expand_home("~kart.glb") == "~kart.glb"


def test_the_program_gets_a_folder_as_tab_completion_spells_it(tmp_path):
    write_mod(tmp_path / "my mod")
    command = [sys.executable, "-m", "skatemod.cli", "check", "my mod/", "--format", "json"]
    on_windows = subprocess.list2cmdline(command).replace('mod/"', 'mod\\"')

    printed = subprocess.check_output(on_windows if os.name == "nt" else command, cwd=tmp_path)

    assert b'"ok": true' in printed


def test_read_only_files_are_discarded_too(tmp_path, monkeypatch):
    unlink = os.unlink

    def unlink_as_on_windows(path, **options):
        if not os.lstat(path, **options).st_mode & stat.S_IWUSR:
            raise PermissionError
        unlink(path, **options)

    write_mod(tmp_path / "copy/inside").joinpath("main.lua").chmod(stat.S_IRUSR)
    monkeypatch.setattr(os, "unlink", unlink_as_on_windows)

    atomic.discard(tmp_path / "copy")

    assert tree(tmp_path) == {}


@pytest.mark.parametrize(
    ("number", "name", "cure"),
    [
        (errno.EINVAL, "kart?", "a name without"),
        (errno.ENOENT, "a" * 260, "shorter path"),
        (errno.EACCES, "mods/Con.zip", "Con.zip is a device"),
        (errno.ENOENT, "a", "may write there"),
    ],
    ids=["forbidden", "long", "device", "other"],
)
def test_a_name_that_the_system_refuses_has_its_own_cure(monkeypatch, number, name, cure):
    monkeypatch.setattr(atomic, "_ON_WINDOWS", True)

    with pytest.raises(SkatemodError) as raised, atomic.explain_write_errors(Path(name)):
        raise OSError(number, os.strerror(number), name)

    assert cure in raised.value.help


def test_a_device_is_written_to_and_not_replaced():
    def refuse():
        raise AssertionError("a file is being made in the device's place")

    with failing_at(1, refuse) as steps:
        Output(Path(os.devnull), JUNIT).write("text")

    assert (steps, Path(os.devnull).is_char_device()) == ([], True)


@pytest.mark.spawned_workers
def test_closing_a_worker_waits_for_the_process_behind_a_launcher(tmp_path):
    """A venv's python.exe is such a launcher, and the process behind it has the files open."""
    ended = tmp_path / "ended"
    late = f"import time; time.sleep(0.3); open({str(ended)!r}, 'wb')"
    start = f"""
import __main__, gc, subprocess, sys
gc.unfreeze()
channel = next(found for found in gc.get_objects() if type(found) is __main__._Channel)
subprocess.Popen([sys._base_executable, "-c", {late!r}], stdout=channel._stream)
"""
    with Worker() as worker:
        worker.call(exec, start, {})

    assert ended.exists()
