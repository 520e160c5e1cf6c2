import pytest

from skatemod.project.build import update_mod
from skatemod.project.bundle.entry import STAMP_LINES, stamped
from skatemod.project.mod import open_mod
from support.libraries import write_built_mod
from support.mods import write_mod
from support.sim import logged, play_mods

MAIN = """local greet = require("words.greet")
return { on_load = function()
  sdk.log(greet(require("who.json").name))
end }
"""
GREET = 'return function(name)\n  return "hello " .. name\nend\n'


@pytest.fixture
def mod(tmp_path):
    files = {"src/words/greet.lua": GREET, "who.json": {"name": "Ana"}}
    return write_built_mod(tmp_path / "mon modé", MAIN, files)


@pytest.fixture
def built(mod, cli):
    assert cli("build", mod).code == 0
    return mod


def edit(path, old, new):
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def findings(outcome):
    return [(d["code"], d["file"], d["line"]) for d in outcome.json["diagnostics"]]


def test_the_built_file_runs_without_its_sources(built, cli, tmp_path):
    alone = write_mod(tmp_path / "alone", (built / "main.lua").read_bytes())

    assert logged(play_mods([alone])) == ["hello Ana"]
    assert cli("check", built, alone, "--strict").code == 0
    assert cli("build", built).out == "main.lua is up to date.\n"


def test_an_entry_that_was_never_built_is_reported(mod, cli):
    assert findings(cli("check", mod, "--format", "json")) == [("entry-stale", "main.lua", 1)]
    assert logged(play_mods([mod])) == ["hello Ana"]


@pytest.mark.parametrize(
    ("old", "severity"),
    [("local sqrt", "note"), ("local require", "note"), ("local greet", "warning")],
)
def test_an_entry_built_with_other_libraries_is_only_a_note(mod, cli, old, severity):
    edit(mod / "src/main.lua", "local greet", 'require("skatemod.math")\nlocal greet')
    cli("build", mod)
    *_, body = (mod / "main.lua").read_text(encoding="utf-8").split("\n", STAMP_LINES)
    assert old in body
    (mod / "main.lua").write_bytes(stamped(body.replace(old, f"do end {old}")).encode())

    outcome = cli("check", mod, "--strict", "--format", "json")

    found = [(each["code"], each["severity"]) for each in outcome.json["diagnostics"]]
    assert (found, outcome.json["ok"]) == ([("entry-stale", severity)], severity == "note")


@pytest.mark.parametrize("file", ["who.json", "src/words/greet.lua"])
def test_a_stale_entry_is_reported_and_the_current_sources_run(built, cli, file):
    edit(built / file, "Ana" if file == "who.json" else "hello", "hi")
    before = (built / "main.lua").read_bytes()

    assert "hi" in logged(play_mods([built]))[0].split()
    for command in (("check", "--strict"), ("build", "--check")):
        outcome = cli(*command, built)
        assert (outcome.code, "main.lua is stale" in outcome.out) == (1, True)
    assert (built / "main.lua").read_bytes() == before
    assert "the old one was stale" in cli("build", built).out
    assert cli("build", built, "--check").code == 0


@pytest.mark.parametrize(
    ("old", "new"), [("hello", "mine"), ("-- Built", "-- mine\n-- Built"), ("checksum", "mine")]
)
def test_a_hand_edited_entry_is_replaced_only_by_force_and_kept(built, cli, old, new):
    edit(built / "main.lua", old, new)
    edit(built / "who.json", "Ana", "Bo")
    edited = (built / "main.lua").read_bytes()

    assert findings(cli("check", built, "--format", "json")) == [("entry-edited", "main.lua", 1)]
    refused = cli("build", built)
    assert (refused.code, "main.lua was edited by hand" in refused.out) == (1, True)
    update_mod(open_mod(built), {"new.txt": b""}, {})
    assert (built / "main.lua").read_bytes() == edited
    forced = cli("build", built, "--force", "--format", "json").json
    assert (built / forced["backup"]).read_bytes() == edited
    assert cli("check", built, "--strict").code == 0


def test_a_crlf_checkout_is_neither_stale_nor_edited(built, cli):
    for path in (*built.rglob("*.lua"), built / "who.json"):
        edit(path, "\n", "\r\n")
    assert cli("check", built, "--strict").code == 0

    edit(built / "who.json", "Ana", "Bo")
    assert cli("build", built, "--format", "json").json["found"] == "stale"


def test_a_runtime_error_is_reported_at_the_modules_own_line(mod, cli):
    (mod / "who.json").write_text("{}", encoding="utf-8")

    outcome = cli("sim", mod, "--ticks", "1", "--format", "json")

    (error,) = outcome.json["errors"]
    assert (outcome.code, error["file"], error["line"]) == (1, "src/words/greet.lua", 2)
    assert error["callers"] == [{"file": "src/main.lua", "line": 3}]


@pytest.mark.parametrize(
    ("mistake", "code"),
    [("..", "lua-syntax"), (".. require(name)", "require-computed"), (".. print(1)", None)],
)
def test_check_and_sim_place_a_mistake_in_its_module(built, cli, mistake, code):
    edit(built / "src/words/greet.lua", ".. name\nend", f"{mistake} end")

    found = findings(cli("check", built, "--format", "json"))
    (error,) = play_mods([built]).journal.errors

    (in_module,) = (f for f in found if f[1:] == ("src/words/greet.lua", 2))
    assert code in (None, in_module[0])
    assert (error.file, error.line) == ("src/words/greet.lua", 2)


def test_broken_sources_leave_the_old_entry_alone(built, cli):
    before = (built / "main.lua").read_bytes()
    edit(built / "src/main.lua", "words.greet", "Words.Greet")

    outcome = cli("build", built, "--force", "--format", "json")

    assert (outcome.code, findings(outcome)) == (1, [("require-missing", "src/main.lua", 1)])
    assert (built / "main.lua").read_bytes() == before


def test_a_bundle_over_the_games_limit_is_not_written(mod, cli):
    edit(mod / "who.json", "Ana", "a" * 256 * 1024)

    for command in ("build", "check"):
        assert "file-too-large" in cli(command, mod).out
    assert not (mod / "main.lua").exists()


def test_build_says_what_a_mod_needs_to_be_built(tmp_path, cli):
    plain = cli("build", write_mod(tmp_path / "plain"))
    onto_source = cli("build", write_built_mod(tmp_path / "odd", "return {}", entry="src/main.lua"))
    rootless = cli("build", write_mod(tmp_path / "bare", files={"skatemod.toml": "[build]"}))

    assert (plain.code, "add the line [build]" in plain.err) == (2, True)
    assert (onto_source.code, "outside src/" in onto_source.err) == (2, True)
    assert (rootless.code, "src/main.lua is missing" in rootless.out) == (1, True)
