"""A true exit code and no traceback, wherever the output goes and whatever a path leads to."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skatemod.cli.streams import GuardedStream
from support.mods import write_mod

SKATEMOD = [sys.executable, "-m", "skatemod.cli"]
CI_COMMAND = re.compile(r"(^|[\r\n])\s*::|##(vso)?\[")
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX descriptors or links")


@given(st.lists(st.sampled_from([":", "::", "#", "[", "vso", " " * 9, "\n", "\r", "a", ""])))
def test_no_way_of_splitting_a_ci_command_gets_it_through(pieces):
    stream = GuardedStream(written := io.StringIO(newline=""))

    for piece in pieces:
        stream.write(piece)

    assert not CI_COMMAND.search(written.getvalue())
    assert written.getvalue().replace(" ", "") == "".join(pieces).replace(" ", "")


def test_other_text_is_left_alone():
    GuardedStream(written := io.StringIO()).write(text := "a::b\n 1 | ::done::\n## [x]\n")

    assert written.getvalue() == text


def test_a_mods_text_is_defused_in_text_and_unchanged_in_json(cli, tmp_path):
    lua = 'return { on_update = function() sdk.log("##[error]a") end }'
    test = 'it("a", function(game) game:run(1) error("b\\n::error::c") end)'
    mod = write_mod(tmp_path, lua, files={"tests/a_test.lua": test})

    text, data = cli("test", mod), cli("test", mod, "--format", "json")

    assert [CI_COMMAND.search(outcome.out) for outcome in (text, data)] == [None, None]
    assert ": :error::c" in text.out
    assert "##[error]a" in data.json["tests"][0]["message"]


@pytest.mark.parametrize(("lua", "code"), [("return {}", 0), ("return 1 +", 1)])
@pytest.mark.parametrize("command", ["check", "sim"])
def test_a_reader_that_left_does_not_change_the_exit_code(tmp_path, command, lua, code):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [*SKATEMOD, command, write_mod(tmp_path, lua)]

    done = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE, check=False)

    os.close(writer)
    assert (done.returncode, done.stderr) == (code, b"")


@posix
def test_closed_streams_do_not_stop_a_worker(tmp_path):
    script = '"$@" <&- >&- 2>&-'
    command = ["sh", "-c", script, "sh", *SKATEMOD, "sim", write_mod(tmp_path), "--ticks", "1"]

    assert subprocess.run(command, check=False).returncode == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_that_is_lost_is_exit_2(tmp_path):
    with Path("/dev/full").open("wb") as full:
        command = [*SKATEMOD, "check", write_mod(tmp_path)]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, check=False)

    assert (done.returncode, done.stderr.startswith(b"error: cannot write the output")) == (2, True)


def test_ctrl_c_during_start_up():
    script = """
import runpy, sys
def hook(event, arguments):
    if event == "import" and arguments[0] == "typer":
        raise KeyboardInterrupt
sys.addaudithook(hook)
runpy.run_module("skatemod.cli", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)

    assert (done.returncode, done.stderr) == (130, b"")


@posix
@pytest.mark.parametrize(
    "line",
    [
        *(
            f"{name} loop"
            for name in ["new", "check", "sim", "test", "explore", "build", "pack", "tune"]
        ),
        *(f"sim mod --{flag} loop/a.{end}" for flag, end in [("report", "html"), ("audio", "wav")]),
        *("sim mod --map loop/a.glb", "sim mod --scenario loop", "check loop --watch"),
        *("test mod --junit loop", "test mod --lcov loop/a", "pack mod -o loop/a.zip"),
        *("install mod --to loop", "import-kart loop new"),
        "import-rider loop/a.glb mod",
    ],
)
def test_a_symlink_loop_in_a_path_is_an_error(cli, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    write_mod(Path("mod"), files={"tests/a_test.lua": 'it("a", function() end)'})
    Path("loop").symlink_to("loop")

    outcome = cli(*line.split())

    assert (outcome.code, outcome.err.startswith("error: ")) == (2, True)


@posix
@pytest.mark.parametrize("name", ["a.txt", "main.lua", "skatemod.toml", "src", "dist", "tests"])
def test_a_symlink_loop_in_a_mod_gives_no_traceback(cli, tmp_path, name):
    files = {"skatemod.toml": "[build]", "src/main.lua": "return {}"}
    mod = write_mod(tmp_path, files={} if name in ("src", "skatemod.toml") else files)
    (mod / name).unlink(missing_ok=True)
    (mod / name).symlink_to(name)

    codes = {cli(command, mod).code for command in ("check", "build", "pack", "test")}

    assert 2 in codes
