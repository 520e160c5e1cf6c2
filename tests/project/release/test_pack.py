import os
import random
import sys
import zipfile

import pytest

from skatemod.game import limits
from skatemod.game.package.archive import ZipFiles
from skatemod.game.package.files import PackageFiles
from skatemod.game.package.fingerprint import fingerprint
from skatemod.project.mod import open_mod
from skatemod.project.release.archive import write_zip
from skatemod.validators.release import run
from skatemod.validators.release.run import CheckFailed, pack_mod
from support.mods import write_mod
from support.packages import write_kart
from support.writing import tree

posix_names = pytest.mark.skipif(os.name == "nt", reason="Windows cannot make such a file")


def packed(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def findings(outcome):
    return [(found["code"], found["severity"]) for found in outcome.json["diagnostics"]]


def test_the_zip_has_computed_assets_but_no_tests_or_tool_files(cli, tmp_path):
    lua = 'return {on_load = function() sdk.log(sdk.read_text("level" .. 1 .. ".txt")) end}'
    left_out = ["tests/a_test.lua", ".git/HEAD", "skatemod.toml", "old.zip", "preview.png"]
    write_mod(tmp_path, lua, files={"level1.txt": "öne", **dict.fromkeys(left_out, "")})

    outcome = cli("pack", tmp_path)

    assert list(packed(tmp_path / "dist/demo.zip")) == ["level1.txt", "main.lua", "mod.json"]
    assert f"Fingerprint: {open_mod(tmp_path).fingerprint()}\n" in outcome.out
    log = cli("sim", tmp_path / "dist/demo.zip", "--ticks", 1, "--format", "json").json["log"]
    assert [line["text"] for line in log] == ["öne"]


def test_file_times_order_modes_and_system_leave_no_trace(tmp_path, monkeypatch):
    files = {f"{folder}{name}.txt": name * 999 for folder in ("", "a/", "é/") for name in "aZ-"}
    archives = []
    for seed, platform in enumerate(["linux", "win32"]):
        chance = random.Random(seed)
        shuffled = dict(chance.sample(sorted(files.items()), len(files)))
        folder = write_mod(tmp_path / platform, api=1, files=shuffled)
        for name in files:
            os.utime(folder / name, (0, chance.randrange(2**31)))
            (folder / name).chmod((0o644, 0o755)[seed])
        with monkeypatch.context() as patch:
            patch.setattr(zipfile, "sys", type("sys", (), {**vars(sys), "platform": platform}))
            archives.append(pack_mod(folder).path.read_bytes())

    assert archives[0] == archives[1] == pack_mod(folder).path.read_bytes()


@pytest.mark.parametrize(
    ("api", "separator", "expected"),
    [(1, "/", 5047757341535071967), (2, "/", 7129498864503675812), (2, "\\", 12101006030422472693)],
)
def test_a_written_zip_has_the_known_fingerprints(tmp_path, api, separator, expected):
    files = {"a/b.txt": b"B", "a.txt": b"A", "main.lua": b"return {}\n"}

    write_zip(PackageFiles({}).with_overlay(files), tmp_path / "a.zip")

    assert fingerprint(ZipFiles(tmp_path / "a.zip"), api, separator) == expected


@pytest.mark.parametrize(("api", "differs"), [(1, False), (2, True)])
def test_subfolders_split_the_fingerprint_only_on_api_2(cli, tmp_path, api, differs):
    write_mod(tmp_path, api=api, files={"data/a.txt": "a"})

    outcome = cli("pack", tmp_path, "--format", "json")

    archive, result = open_mod(outcome.json["path"]), outcome.json
    assert result["fingerprint"] == str(archive.fingerprint("/"))
    assert result["windows_fingerprint"] == str(archive.fingerprint("\\"))
    assert (result["fingerprint"] != result["windows_fingerprint"]) == differs
    assert (("subfolders-across-systems", "warning") in findings(outcome)) == differs
    assert (" on Windows\n" in cli("pack", tmp_path).out) == differs


@pytest.mark.parametrize(
    ("content", "warns"),
    [(b"a\r\nb", True), (b"a\nb", False), (b"\r\n\0", False), (b"a" * (2**20 - 1) + b"\r\n", True)],
    ids=["crlf", "lf", "binary", "between-blocks"],
)
def test_crlf_is_reported_and_packed_as_it_is(cli, tmp_path, content, warns):
    write_mod(tmp_path, files={"notes.txt": content})

    outcome = cli("pack", tmp_path, "--format", "json")

    assert findings(outcome) == [("line-endings", "warning")] * warns
    assert packed(outcome.json["path"])["notes.txt"] == content
    assert cli("pack", tmp_path, "--strict").code == warns


def test_a_warning_about_peers_can_be_silenced(cli, tmp_path):
    settings = 'check.ignore = ["subfolders-across-systems"]'
    write_mod(tmp_path, files={"data/a.txt": "a", "skatemod.toml": settings})

    assert cli("pack", tmp_path, "--strict").code == 0


@pytest.mark.parametrize(
    "fault", [{"lua": "return {"}, {"lua": "nope() return {}"}, {"version": "1"}]
)
def test_a_broken_mod_is_not_packed_and_the_last_zip_stays(cli, tmp_path, fault):
    pack_mod(write_mod(tmp_path))
    before = tree(write_mod(tmp_path, **fault))

    outcome = cli("pack", tmp_path)
    with pytest.raises(CheckFailed, match=r"(main\.lua|mod\.json):\d+:\d+: error"):
        pack_mod(tmp_path)

    assert (outcome.code, tree(tmp_path)) == (1, before)
    assert "error[" in outcome.out
    assert cli("pack", tmp_path, "--format", "json").json["ok"] is False


def test_a_stand_in_is_never_released_even_if_its_rule_is_silenced(cli, tmp_path):
    settings = 'check.ignore = ["stand-in"]\n[stand_ins]\n"kart.glb" = "kart"'
    folder = write_kart(tmp_path / "kart", files={"skatemod.toml": settings})
    assert cli("pack", folder).code == 0
    (folder / "kart.glb").unlink()

    assert cli("check", folder).code == 0
    for command in (["pack"], ["install", "--to", tmp_path / "mods"]):
        outcome = cli(*command, folder, "--format", "json")
        assert (outcome.code, ("stand-in", "error") in findings(outcome)) == (1, True)


def test_the_current_sources_are_bundled_and_the_folder_is_left_alone(cli, tmp_path):
    folder = write_mod(
        tmp_path / "m", files={"skatemod.toml": "[build]", "src/main.lua": "return {}"}
    )
    cli("build", folder, "--force")
    (folder / "src/main.lua").write_bytes(b"-- newer\nreturn {}")
    before = tree(folder)

    assert cli("pack", folder, "--strict", "-o", tmp_path).code == 0
    assert cli("install", folder, "--strict", "--to", tmp_path / "mods").code == 0

    assert tree(folder) == before
    cli("build", folder)
    built = {name: (folder / name).read_bytes() for name in ("main.lua", "mod.json")}
    assert packed(tmp_path / "demo.zip") == tree(tmp_path / "mods/demo") == built
    assert b"-- newer" in built["main.lua"]


def test_a_hand_edit_that_the_zip_lacks_is_reported(cli, tmp_path):
    files = {"skatemod.toml": "[build]", "src/main.lua": "return {}"}
    write_mod(tmp_path, "-- mine", files=files)

    assert findings(cli("pack", tmp_path, "--format", "json")) == [("entry-edited", "warning")]


@posix_names
@pytest.mark.parametrize("name", ["aux.txt", "what?.txt", "a\\b.txt", "end."])
@pytest.mark.parametrize(("api", "code", "severity"), [(1, 1, "error"), (2, 0, "warning")])
def test_names_that_windows_lacks(cli, tmp_path, name, api, code, severity):
    outcome = cli("pack", write_mod(tmp_path, api=api, files={name: ""}), "--format", "json")

    assert (outcome.code, (tmp_path / "dist").exists()) == (code, not code)
    assert ("unportable-name", severity) in findings(outcome)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_a_name_in_a_code_page_is_refused(cli, tmp_path):
    write_mod(tmp_path, files={os.fsdecode(b"caf\xe9.txt"): ""})

    assert findings(cli("pack", tmp_path, "--format", "json")) == [("unportable-name", "error")]


def test_a_zip_that_outgrows_the_limit_that_its_files_meet_is_refused(cli, tmp_path, monkeypatch):
    write_mod(tmp_path, api=1, files={"noise.bin": random.Random(0).randbytes(5000)})
    monkeypatch.setattr(limits, "API1_PACKAGE_BYTES", sum(map(len, tree(tmp_path).values())))

    outcome = cli("pack", tmp_path, "--format", "json")

    assert ("package-too-large", "error") in findings(outcome)
    assert not (tmp_path / "dist").exists()


@pytest.mark.parametrize("command", [["pack", "-o", "out.zip"], ["install", "--to", "mods"]])
def test_a_file_saved_after_its_check_is_not_released(cli, tmp_path, monkeypatch, command):
    folder, check = write_mod(tmp_path / "m"), run.check_mod
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "check_mod", lambda *a: (check(*a), write_mod(folder, "return {{"))[0])

    outcome = cli(*command, folder)

    assert (outcome.code, list(tmp_path.iterdir())) == (2, [folder])
    assert "changed while" in outcome.err


@pytest.mark.parametrize(
    ("output", "cause"), [("main.lua", "end in .zip"), ("out/a.zip", "would contain it")]
)
def test_an_output_that_would_do_harm_is_refused(cli, tmp_path, output, cause):
    before = tree(write_mod(tmp_path))

    outcome = cli("pack", tmp_path, "-o", tmp_path / output)

    assert (outcome.code, tree(tmp_path), cause in outcome.err) == (2, before, True)


def test_a_zip_is_not_packed_again(cli, tmp_path):
    outcome = cli("pack", pack_mod(write_mod(tmp_path)).path)

    assert (outcome.code, "a ZIP already" in outcome.err) == (2, True)


def test_a_stand_ins_own_file_does_not_ship(cli, tmp_path):
    config = '[stand_ins]\n"help.txt" = "spare/help.txt"\n'
    mod = write_mod(tmp_path, files={"skatemod.toml": config, "spare/help.txt": "spare"})

    assert cli("pack", mod).code == 1
    (mod / "help.txt").write_bytes(b"real")
    shipped = cli("pack", mod, "--format", "json").json["files"]
    assert shipped == ["help.txt", "main.lua", "mod.json"]
