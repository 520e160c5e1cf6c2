import json
import os
import shutil

import pytest

from skatemod.game.limits import MODS_PER_FOLDER
from skatemod.project import watch
from skatemod.project.mod import open_mod
from skatemod.project.release.record import RECORD_VERSION
from skatemod.validators.release.run import install_mod, pack_mod
from support.mods import write_mod
from support.writing import files_in, tree


@pytest.fixture
def mod(tmp_path):
    return write_mod(tmp_path / "My Möd", files={"old.txt": "old"})


@pytest.fixture
def mods(tmp_path, monkeypatch):
    monkeypatch.setenv("SKATE3_MODS", str(tmp_path / "Skäte 3" / "mods"))
    return tmp_path / "Skäte 3" / "mods"


def seen_by_the_game(mods):
    return sorted(path.name for path in mods.iterdir() if not path.name.startswith("."))


def revise(mod):
    (mod / "old.txt").unlink()
    write_mod(mod, "-- two\nreturn {}", files={"new.txt": "new"})


@pytest.mark.parametrize("api", [1, 2])
def test_the_copy_is_what_players_get_and_nothing_more(cli, mod, mods, api):
    shipped = files_in(write_mod(mod, api=api))
    write_mod(mod, api=api, files={"tests/a_test.lua": "", ".git/HEAD": ""})

    result = cli("install", mod, "--format", "json").json

    assert (seen_by_the_game(mods), tree(mods / "demo")) == (["demo"], shipped)
    assert result["fingerprint"] == str(pack_mod(mod).fingerprint)
    assert cli("check", mods, "--strict").code == 0


def test_to_wins_over_the_variable_which_may_be_quoted(cli, mod, mods, tmp_path, monkeypatch):
    cli("install", mod, "--to", tmp_path / "other")
    assert (seen_by_the_game(tmp_path / "other"), mods.exists()) == (["demo"], False)

    monkeypatch.setenv("SKATE3_MODS", f'"{mods}" ')
    assert install_mod(mod).path == mods / "demo"


@pytest.mark.parametrize("flags", [[], ["--watch"]])
def test_with_neither_it_names_both(cli, mod, monkeypatch, flags):
    monkeypatch.delenv("SKATE3_MODS", raising=False)

    outcome = cli("install", mod, *flags)

    assert (outcome.code, "--to" in outcome.err, "SKATE3_MODS" in outcome.err) == (2, True, True)


def test_a_second_install_leaves_no_stale_file(mod, mods):
    install_mod(write_mod(mod, files={"data/gone.txt": ""}))
    shutil.rmtree(mod / "data")
    revise(mod)

    install_mod(mod)

    assert (seen_by_the_game(mods), tree(mods / "demo")) == (["demo"], tree(mod))
    assert list(tree(mods / ".skatemod")) == ["demo.json"]


def test_a_file_may_become_a_folder(mod, mods):
    install_mod(mod)
    (mod / "old.txt").unlink()

    install_mod(write_mod(mod, files={"old.txt/a": ""}))

    assert tree(mods / "demo") == tree(mod)


def test_an_unchanged_mod_is_not_touched_but_a_lost_file_returns(cli, mod, mods):
    install_mod(mod)
    before = (mods / "demo/main.lua").stat()
    assert "is up to date" in cli("install", mod).out
    assert os.path.samestat(before, (mods / "demo/main.lua").stat())

    (mods / "demo/old.txt").unlink()
    assert (install_mod(mod).changed, tree(mods / "demo")) == (True, tree(mod))


def test_a_zip_replaces_the_copy_of_its_folder(mod, mods, tmp_path):
    install_mod(mod)
    revise(mod)

    install_mod(pack_mod(mod, tmp_path / "v2.zip").path)

    assert (seen_by_the_game(mods), tree(mods / "demo")) == (["demo"], tree(mod))


def test_a_broken_mod_leaves_the_old_copy(cli, mod, mods):
    install_mod(mod)
    before = tree(mods)

    assert (cli("install", write_mod(mod, "return {")).code, tree(mods)) == (1, before)


@pytest.mark.parametrize("name", ["demo", "by hand", "Demo 1.0.ZIP"])
def test_another_copy_of_the_id_is_neither_joined_nor_deleted(cli, mod, mods, name):
    if name.endswith("ZIP"):
        pack_mod(mod, mods / name)
    else:
        shutil.copytree(mod, mods / name)
    before = tree(mods)

    outcome = cli("install", mod)

    assert (outcome.code, tree(mods)) == (2, before)
    assert f"{name} has the id demo too" in outcome.err


def test_other_mods_stay_even_under_our_name(mod, mods):
    write_mod(mods / "demo", id="other")
    write_mod(mods / "broken", files={"mod.json": "["})
    (mods / "cut.zip").write_bytes(b"PK")
    before = tree(mods)

    places = [install_mod(mod).path.name for _ in range(2)]

    assert places == ["demo-2", "demo-2"]
    assert before.items() <= tree(mods).items()


def test_another_mod_put_in_the_place_of_ours_stays(mod, mods):
    shutil.rmtree(install_mod(mod).path)
    theirs = tree(write_mod(mods / "demo", id="other"))

    assert [install_mod(mod).path.name for _ in range(2)] == ["demo-2", "demo-2"]
    assert tree(mods / "demo") == theirs


def test_a_file_added_to_the_copy_is_kept_and_named(cli, mod, mods):
    install_mod(mod)
    (mods / "demo/notes").mkdir()
    (mods / "demo/notes/mine.txt").write_bytes(b"mine")
    revise(mod)

    outcome = cli("install", mod)

    assert files_in(mods / "demo") == files_in(mod) | {"notes/mine.txt": b"mine"}
    assert "mine.txt" in outcome.out


@pytest.mark.parametrize("name", ["main.lua", "NEW.txt", "new.txt/inside"])
def test_work_in_the_copy_is_never_overwritten(cli, mod, mods, name):
    install_mod(mod)
    (mods / "demo" / name).parent.mkdir(exist_ok=True)
    (mods / "demo" / name).write_bytes(b"mine")
    revise(mod)
    before = tree(mods)

    outcome = cli("install", mod)

    assert (outcome.code, tree(mods), name in outcome.err) == (2, before, True)


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_link_in_the_place_of_the_copy_is_not_followed(cli, mod, mods, tmp_path):
    install_mod(mod).path.rename(tmp_path / "moved")
    (mods / "demo").symlink_to(tmp_path / "moved")
    before = tree(tmp_path / "moved")
    revise(mod)

    assert (cli("install", mod).code, tree(tmp_path / "moved")) == (2, before)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("{", "did not put it there"),
        ('{"id": "demo", "source": "", "files": {"a": 1}}', "did not put it there"),
        (json.dumps({"version": RECORD_VERSION + 1}), "later skatemod"),
    ],
)
def test_an_unusable_record_deletes_nothing(cli, mod, mods, record, cause):
    install_mod(mod)
    (mods / ".skatemod/demo.json").write_text(record, encoding="utf-8")
    before = tree(mods)

    outcome = cli("install", mod)

    assert (outcome.code, tree(mods), cause in outcome.err) == (2, before, True)


@pytest.mark.parametrize(("mod_id", "name"), [(".a", "_a"), ("a.", "a_"), ("a.b", "a.b")])
def test_any_id_gets_a_folder_that_the_game_looks_at(mod, mods, mod_id, name):
    write_mod(mod, id=mod_id)

    assert [install_mod(mod).path.name for _ in range(2)] == [name, name]
    assert open_mod(mods / name).manifest.id == mod_id


def test_the_copy_under_an_earlier_id_is_pointed_out(mod, mods):
    install_mod(mod)

    (note,) = install_mod(write_mod(mod, id="renamed")).notes

    assert note.startswith(f"{mods / 'demo'} is this mod")


@pytest.mark.parametrize(("others", "code"), [(MODS_PER_FOLDER - 1, 0), (MODS_PER_FOLDER, 2)])
def test_a_place_that_the_game_would_not_reach_is_refused(cli, mod, mods, others, code):
    for number in range(others):
        (mods / f"a{number}").mkdir(parents=True)

    assert cli("install", mod).code == code


@pytest.mark.parametrize(
    ("to", "cause"),
    [
        (".", "inside the mod"),
        ("mods", "inside the mod"),
        ("..", "in the mods folder already"),
        ("main.lua", "not a folder"),
    ],
)
def test_a_mod_is_not_installed_into_or_beside_itself(cli, mod, tmp_path, to, cause):
    before = tree(tmp_path)

    outcome = cli("install", mod, "--to", mod / to)

    assert (outcome.code, tree(tmp_path), cause in outcome.err) == (2, before, True)


def test_a_copy_that_a_killed_install_of_the_first_release_moved_aside_returns(mod, mods):
    (install_mod(mod).path / "mine.txt").write_bytes(b"mine")
    (mods / "demo").rename(mods / ".skatemod/demo.old")

    install_mod(mod)

    assert tree(mods / "demo") == tree(mod) | {"mine.txt": b"mine"}
    assert list(tree(mods / ".skatemod")) == ["demo.json"]


def test_watch_installs_each_save_that_passes(cli, mod, mods, monkeypatch):
    saves, installed = ["return {", "-- mended\nreturn {}"], []
    real_changes = watch.changes

    def saving_between_rounds(paths, ignore):
        for _ in real_changes(paths):
            yield
            installed.append((mods / "demo/main.lua").read_text(encoding="utf-8"))
            if not saves:
                raise KeyboardInterrupt
            write_mod(mod, saves.pop(0))

    monkeypatch.setattr(watch, "changes", saving_between_rounds)

    outcome = cli("install", mod, "--watch")

    assert installed == ["return {}", "return {}", "-- mended\nreturn {}"]
    assert (outcome.code, "lua-syntax" in outcome.out) == (130, True)
