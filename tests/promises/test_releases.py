"""Our two promises: what a release offered keeps working, and what users stored with it opens.

`releases/` has the projects that each release wrote, and a list of what it offered.
"""

import inspect
import json
import pkgutil
import re
import tarfile
from pathlib import Path

import pytest

from support.promises import (
    INSTALLED,
    OTHER_RUNS,
    RELEASES,
    command_flags,
    key_paths,
    members,
    parameters,
    project_runs,
    run_json,
)
from support.writing import files_in

OFFERED = {path.stem: json.loads(path.read_bytes()) for path in sorted(RELEASES.glob("*.json"))}
each_release = pytest.mark.parametrize("release", OFFERED)


@pytest.fixture
def unpacked(release, tmp_path, monkeypatch):
    with tarfile.open(RELEASES / f"{release}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def assert_runs_as_released(release, line):
    then = OFFERED[release]["runs"][line]
    code, printed = run_json(line)
    assert code == then["exit"], (line, printed)
    assert set(then["keys"].split()) - key_paths(printed) == set(), line
    return printed


@pytest.mark.parametrize(
    ("release", "project"), [(r, p) for r, offered in OFFERED.items() for p in offered["projects"]]
)
def test_a_released_project_passes_every_command_unchanged(unpacked, release, project):
    before = files_in(Path(project))

    for line in project_runs(project):
        assert assert_runs_as_released(release, line)["ok"], line

    after = files_in(Path(project))
    # The editor's stubs and schemas under .skatemod are ours to refresh.
    changed = {path for path in before if after.get(path) != before[path]}
    assert {path for path in changed if not path.startswith(".skatemod/")} == set()


@each_release
def test_an_installed_copy_is_still_known_to_be_ours(unpacked):
    Path("mods", INSTALLED, "notes.txt").write_text("the player's own", encoding="utf-8")
    Path(INSTALLED, "README.md").unlink()

    assert run_json(f"check mods/{INSTALLED} --strict")[0] == 0
    assert run_json(f"install {INSTALLED} --to mods")[0] == 0

    assert not Path("mods", INSTALLED, "README.md").exists()
    assert Path("mods", INSTALLED, "notes.txt").exists()


@each_release
@pytest.mark.parametrize("line", OTHER_RUNS)
def test_a_command_keeps_its_exit_code_and_json_keys(unpacked, release, line):
    assert_runs_as_released(release, line)


@each_release
def test_commands_and_flags_remain(release):
    def pairs(flags):
        return {(command, flag) for command in flags for flag in flags[command]}

    released = {command: flags.split() for command, flags in OFFERED[release]["flags"].items()}
    assert pairs(released) - pairs(command_flags()) == set()


@each_release
def test_rule_codes_remain(cli, release):
    listed = set(re.findall(r"[\w-]+", cli("explain").out))
    assert set(OFFERED[release]["codes"].split()) - listed == set()


def takes_the_same_calls(now, then):
    """Whether a function's parameters still allow every call that the released ones did."""

    def parse(text):
        names = [name for name in text.split(", ") if name]
        starred = [at for at, name in enumerate(names) if name.startswith("*")]
        positional = [name.rstrip("=") for name in names[: min(starred, default=None)]]
        required = {name for name in names if name[0] != "*" and name[-1] != "="}
        return positional, required, {name.rstrip("=") for name in names} - {"*"}

    (positional, required, every), (was_positional, was_required, was_every) = map(
        parse, (now, then)
    )
    in_order = positional[: len(was_positional)] == was_positional
    return in_order and required <= was_required and every >= was_every


@pytest.mark.parametrize(
    ("now", "allowed"),
    [
        ("a, b=, d=, *, c=, e=", True),
        ("a=, b=, c=", True),
        ("b, a=, *, c=", False),
        ("a, *, b=, c=", False),
        ("a, b=, *, c", False),
        ("a, b=", False),
    ],
)
def test_a_signature_may_only_grow(now, allowed):
    assert takes_the_same_calls(now, "a, b=, *, c=") is allowed


@each_release
def test_python_names_remain_and_take_the_same_calls(release):
    broken = []
    for name, released in OFFERED[release]["python"].items():
        owner, _, member = name.rpartition(".")
        if released is None and ":" in owner:
            kept = member in members(pkgutil.resolve_name(owner))
        else:
            value = pkgutil.resolve_name(name)
            kept = (
                inspect.isclass(value)
                if released is None
                else takes_the_same_calls(parameters(value), released)
            )
        broken += [] if kept else [name]
    assert broken == []
