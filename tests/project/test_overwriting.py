"""No command replaces a file that it has not seen, or that is not an earlier output of its own."""

import os
import zipfile
from pathlib import Path

import pytest

from skatemod.project.writing import ChangedMeanwhile, write_files
from support.mods import write_mod
from support.writing import before_each_change, files_in, tree
from support.writing_commands import WRITING, prepared

REWRITTEN = {
    "import_kart__again": "mod/vehicle.json",
    "import_rider": "mod/vehicle.json",
    "tune": "mod/vehicle.json",
    "check__fix": "mod/mod.json",
    "build": "mod/main.lua",
    "install__again": "game/mods/demo/main.lua",
    "new__among_files": "mod/mod.json",
    "pack": "mod/dist/demo.zip",
}
OUTPUTS = {
    "test --junit": "a.xml",
    "test --lcov": "a.info",
    "pack -o": "a.zip",
    "sim --ticks 1 --report": "a.html",
    "sim --ticks 1 --replay": "a.glb",
    "sim --ticks 1 --audio": "a.wav",
}


@pytest.mark.parametrize(
    "command", [each for each in WRITING if each.__name__ in REWRITTEN], ids=lambda c: c.__name__
)
def test_an_edit_saved_while_a_command_works_is_kept(cli, tmp_path, monkeypatch, command):
    work, arguments = prepared(command, cli, tmp_path, monkeypatch)
    name = REWRITTEN[command.__name__]
    expected = files_in(work) | {name: b"mine"}

    def save():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(b"mine")

    with before_each_change(work, save):
        outcome = cli(*arguments)

    assert (outcome.code, files_in(work)) == (2, expected)
    assert Path(name).name in outcome.err


@pytest.mark.parametrize(("flags", "name"), OUTPUTS.items())
def test_an_output_replaces_only_its_own_kind_unless_forced(cli, tmp_path, flags, name):
    mod = write_mod(tmp_path / "mod", files={"tests/a_test.lua": 'it("a", function() end)'})
    (path := tmp_path / name).write_bytes(b"mine")
    arguments = [*flags.split(), path, mod]

    refused = cli(*arguments)

    assert (refused.code, "--force" in refused.err, path.read_bytes()) == (2, True, b"mine")
    assert (cli(*arguments, "--force").code, path.read_bytes() != b"mine") == (0, True)
    assert cli(*arguments).code == 0


def test_pack_replaces_neither_another_mods_zip_nor_one_made_by_hand(cli, tmp_path):
    mod, other = write_mod(tmp_path / "a"), write_mod(tmp_path / "b", id="other")
    cli("pack", other, "-o", tmp_path / "other.zip")
    with zipfile.ZipFile(tmp_path / "hand.zip", "w") as archive:
        archive.writestr("mod.json", (mod / "mod.json").read_bytes())
    before = tree(tmp_path)

    codes = [cli("pack", mod, "-o", tmp_path / name).code for name in ("other.zip", "hand.zip")]

    assert (codes, tree(tmp_path)) == ([2, 2], before)


def test_another_tools_coverage_file_is_not_ours(cli, tmp_path):
    files = {"tests/a_test.lua": 'it("a", function() end)', "lcov.info": "TN:\nSF:a.c\nFN:1,a\n"}

    assert cli("test", write_mod(tmp_path, files=files), "--coverage").code == 2


def test_a_file_that_was_not_seen_is_neither_replaced_nor_deleted(tmp_path):
    (tmp_path / "b").write_bytes(b"mine")

    for content in (b"new", None):
        with pytest.raises(ChangedMeanwhile):
            write_files(tmp_path, {"in/a": b"a", "b": content})

    assert tree(tmp_path) == {"b": b"mine"}


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX's")
def test_a_replaced_file_keeps_its_mode_and_the_links_to_it(tmp_path):
    (tmp_path / "real").write_bytes(b"old")
    (tmp_path / "real").chmod(0o750)
    (tmp_path / "link").symlink_to("real")

    write_files(tmp_path, {"link": b"new"}, {"link": b"old"})

    assert (tmp_path / "link").is_symlink()
    assert ((tmp_path / "real").read_bytes(), (tmp_path / "real").stat().st_mode & 0o777) == (
        b"new",
        0o750,
    )
