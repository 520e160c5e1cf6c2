"""`skatemod check` as a user sees it: output, exit codes, suppression, folders and watching."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from skatemod.project import watch
from support.mods import write_mod
from support.packages import IDENTITY, labels, on_load, rider, write_kart, zip_of

NO_STEERING = {"wheels.0.steering": False, "wheels.1.steering": False}
BAD_ID = """\
error[invalid-id]: id `My Mod` contains 'M'
 --> mod.json:2:9
  |
2 |   "id": "My Mod",
  |         ^^^^^^^^
  = help: use 1 to 64 characters from a-z, 0-9, '_', '-' and '.'

mod fails for the api2-main build: 1 error
"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_text(here, cli):
    write_mod(here / "mod", id="My Mod")
    write_mod(here / "good")

    assert (cli("check", "mod").code, cli("check", "mod").out) == (1, BAD_ID)
    assert cli("check", "good").out.splitlines() == [
        "Runs on api2, api2-main, api2-late.",
        "good passes for the api2-main build: no problems",
    ]


@pytest.mark.parametrize(("no_color", "styled"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_is_turned_off(here, cli, monkeypatch, no_color, styled):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)

    assert ("\x1b[" in cli("check", write_mod(here, id="My Mod")).out) == styled


def test_json(here, cli):
    write_kart(here, {"mass": 5})

    outcome = cli("check", "--format", "json")

    report = outcome.json
    assert (outcome.code, report["schema"], report["ok"], report["game"]) == (1, 1, False, "api1")
    assert report["diagnostics"][-1] == {
        "code": "out-of-range",
        "severity": "error",
        "file": "vehicle.json",
        "line": 50,
        "column": 11,
        "message": "mass is 5, outside 10 to 10000",
        "help": "use a value from 10 to 10000",
        "mod": ".",
        "fixable": False,
    }


NAMES_CLIPS = {"animations.file": "rider.json"}
ROW_MAJOR = [*IDENTITY[:7], 0.8, *IDENTITY[8:]]
IN_CENTIMETRES = [*IDENTITY[:13], 80, 0, 1]


@pytest.mark.parametrize(
    ("code", "changes", "clips"),
    [
        ("collider-rounding-too-large", {"collider_rounding": 0.2}, rider()),
        ("no-driven-wheel", {"wheels.2.driven": False, "wheels.3.driven": False}, rider()),
        ("bike-wheels", {"bike.enabled": True}, rider()),
        ("slot-without-file", {"animations": {"drive": "drive"}}, rider()),
        ("rider-row-major", {}, rider(matrix=ROW_MAJOR)),
        ("rider-centimetres", {}, rider(matrix=IN_CENTIMETRES)),
        ("rider-frame-size", {}, rider({"clips.drive.frames.0": [IDENTITY]})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_folder_and_its_zip_get_the_same_findings(tmp_path, cli, code, changes, clips):
    mod = write_kart(tmp_path / "mod", NAMES_CLIPS, {"rider.json": rider()})
    assert cli("check", "--strict", mod, zip_of(mod)).code == 0
    write_kart(mod, NAMES_CLIPS | changes, {"rider.json": clips})

    report = cli("check", mod, zip_of(mod), "--format", "json").json

    errors = [found for found in report["diagnostics"] if found["severity"] == "error"]
    loose, packed = ({**found, "mod": ""} for found in errors)
    assert (loose, loose["code"]) == (packed, code)


def test_strict_fails_on_warnings_and_never_on_notes(tmp_path, cli):
    assert cli("check", "--strict", write_kart(tmp_path)).code == 0
    write_kart(tmp_path, NO_STEERING)
    assert (cli("check", tmp_path).code, cli("check", "--strict", tmp_path).code) == (0, 1)
    assert cli("check", "--strict", "--format", "json", tmp_path).json["ok"] is False


@pytest.mark.parametrize("arguments", [["gone"], ["mod/main.lua"], ["mod", "--game", "api9"]])
def test_what_cannot_be_checked_exits_with_2(here, cli, arguments):
    write_mod(here / "mod")

    outcome = cli("check", *arguments, "--format", "json")

    assert (outcome.code, outcome.json["ok"], outcome.err) == (2, False, "")
    assert arguments[-1].rpartition("/")[2] in outcome.json["error"]


def test_github_annotations_name_files_from_the_repository_root(here, cli):
    mod = write_mod(here / "mods" / "a, b", id="100%")

    assert cli("check", mod, "--format", "github").out.splitlines()[0] == (
        "::error file=mods/a%2C b/mod.json,line=2,col=9,endColumn=15,title=invalid-id::"
        "id `100%25` contains '%25'%0Ahelp: use 1 to 64 characters from a-z, 0-9, '_', '-' and '.'"
    )
    assert "file=mods/a%2C b.zip,title=invalid-id::mod.json:2:9: " in (
        cli("check", zip_of(mod), "--format", "github").out
    )


def test_sarif(here, cli):
    write_mod(here / "my mod", id="Bad")

    [run] = cli("check", "my mod", "--format", "sarif").json["runs"]

    [result], [rule] = run["results"], run["tool"]["driver"]["rules"]
    assert (result["ruleId"], result["level"], rule["id"]) == ("invalid-id", "error", "invalid-id")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20mod/mod.json"},
        "region": {"startLine": 2, "startColumn": 9, "endLine": 2, "endColumn": 14},
    }


def test_a_sarif_message_is_as_written_but_holds_no_link(tmp_path, cli):
    mod = write_kart(tmp_path, {"wheels.0.radius": 9, "[a](b)": 1})

    [run] = cli("check", mod, "--format", "sarif").json["runs"]

    messages = [result["message"]["text"] for result in run["results"]]
    assert messages[1].startswith("wheels[0].radius is 9")
    assert messages[2].startswith("unknown field `[a] (b)`")


def test_no_line_but_an_annotation_gives_a_runner_a_command(here, cli):
    write_mod(here / "##[error]", "#!lua\n::add_mask:: --##[error]\nreturn {}")

    outcome = cli("check", "##[error]", "--diff", "--format", "github")

    _, *lines = (outcome.out + outcome.err).splitlines()
    assert "add_mask" in outcome.err
    assert all(line.startswith("skatemod: ") and "##[" not in line for line in lines)


@pytest.mark.parametrize("output", ["text", "github"])
def test_a_mods_text_stays_text(tmp_path, cli, output):
    write_mod(tmp_path, "return {} \x1b[2J", id="\x1b[2J\n::error::[red]x")

    printed = cli("check", tmp_path, "--format", output).out

    assert "\\x1b[2J\\n::error::[red]x" in printed
    assert "\x1b" not in printed
    assert "\n::error::" not in printed


def test_a_long_line_is_cut_around_the_fault_and_repeats_are_counted(tmp_path, cli):
    text = json.dumps({f"field{n}": n for n in range(300)})

    printed = cli("check", write_mod(tmp_path, files={"mod.json": text})).out

    assert max(map(len, printed.splitlines())) < 200
    assert printed.count("error[unknown-field]") == 100
    assert "(and 200 more of this kind in this file)" in printed


MISSING = 'sdk.audio.preload("gone.wav")'


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (f"{MISSING} -- skatemod: ignore[file-missing]", []),
        (f"-- skatemod: ignore[api1-mod, file-missing] made by a script\n{MISSING}", []),
        (f"-- skatemod: ignore[file-missing]\n  -- made by a script\n{MISSING}", []),
        (f"{MISSING}\n\n-- skatemod: ignore-file[file-missing]", []),
        (f"-- skatemod: ignore[file-missing]\n\n{MISSING}", ["file-missing"]),
        (f"sdk.log('') -- skatemod: ignore[file-missing]\n{MISSING}", ["file-missing"]),
        (f"{MISSING} -- skatemod: ignore[file-case]", ["file-missing"]),
        (f"{MISSING} -- skatemod: ignore[file-mising]", ["file-missing", "unknown-rule?"]),
        (f"{MISSING} -- skatemod: ignore", ["file-missing", "unknown-rule?"]),
        ("= -- skatemod: ignore-file[lua-syntax]", ["lua-syntax"]),
    ],
)
def test_suppression_in_lua(tmp_path, statement, expected):
    assert labels(write_mod(tmp_path, on_load(statement))) == expected


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ('ignore = ["no-steering-wheel"]', []),
        ('ignore_in."*.json" = ["no-steering-wheel"]', []),
        ('ignore_in."vehicle.json:4" = ["no-steering-wheel"]', []),
        ('ignore_in."vehicle.json:5" = ["no-steering-wheel"]', ["no-steering-wheel?"]),
        ('ignore_in."other.json" = ["no-steering-wheel"]', ["no-steering-wheel?"]),
        ('ignore = ["no-steering"]', ["no-steering-wheel?", "unknown-rule?"]),
    ],
)
def test_suppression_in_the_settings(tmp_path, setting, expected):
    mod = write_kart(tmp_path, NO_STEERING, {"skatemod.toml": f"[check]\n{setting}"})

    assert labels(mod) == expected


def test_a_refused_file_cannot_be_silenced_and_what_was_is_counted(tmp_path, cli):
    config = '[check]\nignore = ["out-of-range", "file-missing", "no-steering-wheel"]'
    changes = {"mass": 1, "model": "gone.glb", **NO_STEERING}
    mod = write_kart(tmp_path, changes, {"skatemod.toml": config})

    assert labels(mod) == ["file-missing", "out-of-range"]
    assert "1 suppressed" in cli("check", mod).out


def test_a_folder_of_mods(here, cli):
    zip_of(write_mod(here / "twice", id="twice"))
    write_kart(here / "kart", id="kart")
    write_mod(here / "unpacked" / "inner", id="inner")
    write_mod(here / ".cache", id="kart")
    (here / "notes").mkdir()

    outcome = cli("check", "--format", "json")

    errors = [
        (d["mod"], d["code"]) for d in outcome.json["diagnostics"] if d["severity"] == "error"
    ]
    assert errors == [
        ("twice", "duplicate-id"),
        ("twice.zip", "duplicate-id"),
        ("unpacked", "wrapping-folder"),
    ]
    assert [mod["ok"] for mod in outcome.json["mods"]] == [True, False, False, False]
    assert (outcome.code, outcome.json["game"]) == (1, None)
    assert "--> twice.zip/mod.json" in cli("check").out
    assert cli("check", "twice", "twice.zip").code == 0


@pytest.mark.parametrize("arguments", [[], ["a", "b", "c"], ["--fix"]], ids=" ".join)
def test_a_mod_that_cannot_be_checked_does_not_hide_the_others(here, cli, arguments):
    for name in "abc":
        write_mod(here / name, id=name)
    (here / "b" / "skatemod.toml").write_text("game = 3", encoding="utf-8")
    (here / "c" / "main.lua").write_text("print(1) return {}", encoding="utf-8")

    outcome, text = cli("check", *arguments, "--format", "json"), cli("check", *arguments)

    assert (outcome.code, text.code, outcome.json["ok"]) == (2, 2, False)
    assert [(mod["id"], mod["ok"]) for mod in outcome.json["mods"]] == [("a", True), ("c", False)]
    assert "skatemod.toml:1: `game`" in outcome.json["error"]
    assert "skatemod.toml:1: `game`" in text.err
    assert "sandboxed-global" in text.out


def test_the_game_looks_at_128_mods(here, cli):
    for n in range(127):
        (here / f"a{n}").mkdir()
    write_mod(here / "z")
    assert cli("check").code == 0

    (here / "b").mkdir()

    assert [d["code"] for d in cli("check", "--format", "json").json["diagnostics"]] == [
        "too-many-mods"
    ]


def test_watch_checks_again_once_a_save_has_settled(tmp_path, cli, monkeypatch):
    def save(name, content):
        return lambda: (tmp_path / name).write_bytes(content)

    def idle():
        pass

    def interrupt():
        raise KeyboardInterrupt

    steps = [
        save(".swap", b""),
        idle,
        idle,
        save("main.lua", b"r"),
        save("main.lua", b"re t"),
        idle,
    ]
    steps += [save("skatemod.toml", b"["), idle, save("skatemod.toml", b""), idle, idle, interrupt]
    monkeypatch.setattr(watch.time, "sleep", lambda _: steps.pop(0)())

    outcome = cli("check", "--watch", write_mod(tmp_path))

    runs = outcome.out.split("Watching for changes")[:-1]
    expected = ["no problems", "1 | re t", "not valid TOML", "lua-syntax"]
    assert [text in run for text, run in zip(expected, runs, strict=True)] == [True] * 4
    assert outcome.code == 130


def test_ignored_files_do_not_wake_a_watcher(here, monkeypatch):
    saves = ["out/report", None, None, "main.lua", None]
    (here / "out").mkdir()

    def sleep(_):
        if name := saves.pop(0):
            (here / name).touch()

    monkeypatch.setattr(watch.time, "sleep", sleep)
    watcher = watch.changes([Path()], ignore=[here / "out"])
    next(watcher)
    next(watcher)

    assert saves == []


def test_a_plain_mod_is_checked_without_heavy_imports(tmp_path):
    program = (
        "import sys; from skatemod.cli.main import run; code = run(['check', sys.argv[1]]);"
        "print(code, {'numpy', 'rich', 'jsonschema', 'PIL', 'msgspec', 'scipy'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", program, write_mod(tmp_path)]

    printed = subprocess.check_output(command, text=True, env={**os.environ, "PYTHONUTF8": "1"})

    assert printed.splitlines()[-1] == "0 set()"
