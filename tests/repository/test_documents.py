"""The tutorial and the examples of the testing and shipping pages, run as they are written."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from skatemod.templates.scaffold import create_mod
from support.shared import REPOSITORY, shared_model
from support.vehicle_models import car
from support.writing import files_in


def code_blocks(page):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def made_in_code(folder):
    folder.mkdir()
    (folder / "model.glb").write_bytes(car().glb())
    return folder


def really_downloaded(folder):
    return shared_model("kenney-truck")


@pytest.mark.parametrize("model", [made_in_code, really_downloaded])
def test_the_tutorial_ends_in_a_tested_and_installed_zip(cli, tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    shutil.make_archive("truck", "zip", model(tmp_path / "download"))
    printed = {}

    for language, code in code_blocks("tutorial.md"):
        if language == "lua":
            Path(code.split("\n")[0].removeprefix("-- ")).write_text(code, encoding="utf-8")
            continue
        for program, first, *rest in map(shlex.split, code.splitlines()):
            if program == "cd":
                monkeypatch.chdir(first)
                continue
            outcome = cli(first, *rest)
            assert (program, outcome.code) == ("skatemod", 0), outcome.out + outcome.err
            printed.setdefault(first, outcome.out)

    assert "vehicle car: driving" in printed["sim"]
    assert "passes for the api2-main build" in printed["check"]
    assert "stays upright when it brakes" in printed["test"]
    shutil.unpack_archive("dist/my-truck.zip", tmp_path / "unpacked")
    shipped = files_in(tmp_path / "unpacked")
    assert set(shipped) == {
        "README.md",
        "kart.glb",
        "engine.wav",
        "main.lua",
        "mod.json",
        "rider.glb",
        "rider.poses.json",
        "vehicle.json",
    }
    assert files_in(tmp_path / "game/mods/my-truck") == shipped


def test_the_python_example_packs_and_installs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    create_mod(Path("my-kart"), "kart")

    exec(dict(code_blocks("shipping.md"))["python"], {})

    assert Path("mods/my-kart/main.lua").read_bytes() == Path("my-kart/main.lua").read_bytes()


def test_the_examples_of_the_testing_page_pass_on_a_kart(cli, tmp_path, monkeypatch):
    create_mod(tmp_path, "kart")
    monkeypatch.chdir(tmp_path)
    Path("tests/kart_test.lua").unlink()

    for language, code in code_blocks("testing.md"):
        if language in ("lua", "python"):
            Path(code.split()[1]).write_text(code, encoding="utf-8")
        elif language == "sh":
            outcome = cli(*shlex.split(code)[1:])
            assert outcome.code == 0, outcome.out + outcome.err
        elif language == "toml":
            Path("skatemod.toml").write_text(code, encoding="utf-8")
            Path("kart.glb").unlink()
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True)

    assert b"1 passed" in done.stdout
