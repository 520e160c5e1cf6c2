"""skatemod as users get it: from a wheel or a git URL, far from this checkout."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest

from skatemod.templates.scaffold import template_files, template_names
from support.lua_tests import COUNTER
from support.mods import write_mod
from support.shared import REPOSITORY, program
from support.vehicle_models import car
from support.writing import files_in

PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))
FOLDERS = list(PROJECT["tool"]["setuptools"]["package-dir"].values())
LICENCES = PROJECT["project"]["license-files"]
USERS_TESTS = """
import sys, pytest, skatemod.testing

def test_counts(game):
    assert skatemod.testing.__file__.startswith(sys.prefix)
    game.press("F5")
    assert game.wait_until(lambda: game.text("count")) == "1"

@pytest.mark.skatemod(map="raised")
def test_starts_afresh(game):
    game.run(2)
    assert (game.text("count"), round(game.player()["position"][1])) == ("0", 68)

@pytest.mark.skatemod("../../hangs")
def test_hangs(game):
    game.press("F6")

def test_stops(game):
    game.press("F6")

def test_goes_on(game):
    assert game.running()
"""


def run(*command, cwd=None, code=0):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHONPATH", "GIT_"))}
    environment["PYTHONIOENCODING"] = "utf-8"  # on Windows, a pipe gets the code page
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


def pip(*arguments):
    run(sys.executable, "-m", "pip", *arguments, "--no-deps", "--no-cache-dir")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A copy, as building writes into the source folder."""
    copy = tmp_path_factory.mktemp("sources")
    for folder in FOLDERS:
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(REPOSITORY / folder, copy / folder, ignore=ignored)
    for name in ("pyproject.toml", "README.md", ".gitignore", ".gitattributes", *LICENCES):
        shutil.copy(REPOSITORY / name, copy)
    git = [program("git"), "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "-c", "commit.gpgsign=false", "commit", "--no-verify", "-m", "test")
    return copy


@pytest.fixture(scope="module")
def wheel(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--wheel-dir", folder, sources)
    return next(folder.glob("*.whl"))


def install(requirement, home):
    """Returns the scripts' folder. The dependencies are borrowed from this environment."""
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    pip("--python", home, "install", "--no-compile", requirement)
    # Named in a .pth file, a folder's own .pth files are not read, so the checkout stays out.
    borrowed = "\n".join(site.getsitepackages())
    Path(paths["purelib"], "borrowed.pth").write_text(borrowed, encoding="locale")
    return Path(paths["scripts"])


def test_the_wheel_holds_every_file_and_no_bare_package(wheel, sources):
    expected = {f"skatemod/{top}/{name}" for top in FOLDERS for name in files_in(sources / top)}

    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_skatemod_does_the_whole_job(request, origin, sources, tmp_path):
    url = f"git+{sources.as_uri()}"
    scripts = install(
        url if origin == "git" else request.getfixturevalue("wheel"), tmp_path / "env"
    )
    work = tmp_path / "my wörk"
    work.mkdir()

    def skatemod(*arguments):
        return json.loads(run(scripts / "skatemod", *arguments, "--format", "json", cwd=work))

    where = "import skatemod.cli, sys; print(skatemod.cli.__file__.startswith(sys.prefix))"
    assert run(scripts / "python", "-c", where, cwd=work).strip() == "True"
    for template in template_names():
        written = skatemod("new", template, "--template", template)["files"]
        assert written == list(template_files(template, template))
    (work / "model.glb").write_bytes(car().glb())
    assert len(skatemod("import-kart", "model.glb", "imported")["wheels"]) == 4
    names = [*template_names(), "imported"]
    assert [mod["path"] for mod in skatemod("check", "--strict", *names)["mods"]] == names
    drive = ["--press", "F10@5", "--press", "KeyE@90", "--press", "KeyW@200-600", "--no-trials"]
    assert skatemod("sim", "imported", *drive)["mods"]["imported"]["vehicles"]["kart"]["speed"] > 3
    assert skatemod("sim", "boat", "--press", "F10@5", "--ticks", "30")["mods"]["boat"]["bodies"]
    assert skatemod("test", "basic")["tests"]
    commit = run(program("git"), "-C", sources, "rev-parse", "HEAD").strip()
    workflow = (work / "imported/.github/workflows/mod.yml").read_text(encoding="utf-8")
    assert (f'"{url}@{commit}"' in workflow) == (origin == "git")


def test_the_pytest_plugin_runs_from_an_installed_wheel(wheel, tmp_path):
    scripts = install(wheel, tmp_path / "env")
    mod = write_mod(tmp_path / "my mod", COUNTER, files={"tests/test_mine.py": USERS_TESTS})
    hang = 'string.find(("a"):rep(40), ("a*"):rep(40) .. "b")'
    write_mod(tmp_path / "hangs", COUNTER.replace("error(reason)", hang))

    out = run(scripts / "python", "-m", "pytest", "-q", cwd=mod, code=1)

    assert "2 failed, 3 passed" in out
    assert "Lua did not return" in out
    assert "at main.lua:3 (in on_fixed_update, tick 1)" in out
