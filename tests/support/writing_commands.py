"""Each way in which a command writes: a function that prepares it and gives its arguments.

A name starts with the command's, and may go on after `__`.
"""

from pathlib import Path

from skatemod.importers.kart import run as importing
from skatemod.importers.tuning import mod as tuning
from support.karts import write_kart_mod
from support.mods import write_mod
from support.skate_maps import game_download
from support.vehicle_models import car

READ_ONLY = {"explain", "debug", "doctor"}
INTERACTIVE = {"play", "fidelity"}
"""These write only with a browser or the game running, through the same functions as the rest."""
FAILING = 'return { on_update = function() assert(not sdk.input.down("KeyW")) end }'
WRITING, SEPARATE_OUTPUTS = [], []


def writing(command):
    WRITING.append(command)
    return command


def separate_outputs(command):
    """For a command whose files do not depend on each other, so that some may be new alone."""
    SEPARATE_OUTPUTS.append(command)
    return command


def prepared(command, cli, tmp_path, monkeypatch):
    """The working folder, and the command's arguments."""
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("SKATEMOD_HOME", str(work / "home"))
    monkeypatch.setattr(importing, "run_trials", lambda *_: [])  # slow, and they write nothing
    monkeypatch.setattr(tuning, "tune_mod", only_once(tuning.tune_mod))
    return work, command(cli)


def only_once(function):
    """Later calls get the first one's list."""
    found = []
    return lambda *arguments: found or found.extend(function(*arguments)) or found


def built_mod(folder):
    """A mod with [build] whose entry file was written by hand."""
    return write_mod(folder, files={"skatemod.toml": "[build]", "src/main.lua": "return {}"})


def revised(cli, arguments):
    cli(*arguments)
    Path("mod/a/b.txt").unlink()
    Path("mod/a").rmdir()
    write_mod(Path("mod"), "-- two\nreturn {}", files={"a": "now a file", "c/d.txt": "more"})
    return arguments


@writing
def new(cli):
    return "new", "deep/er/mod"


@writing
def new__among_files(cli):
    Path("mod").mkdir()
    Path("mod/mine.txt").write_bytes(b"mine")
    return "new", "mod"


@writing
def import_kart(cli):
    Path("car.glb").write_bytes(car().glb())
    return "import-kart", "car.glb", "mod"


@writing
def import_kart__again(cli):
    cli("new", "mod", "--template", "kart")
    return import_kart(cli)


@writing
def import_rider(cli):
    return "import-rider", "--seated", write_kart_mod(Path("mod")), "--fps", 2


@writing
def tune(cli):
    """The entry file embeds the definition, so both change."""
    mod = write_kart_mod(Path("mod"))
    source = 'local kart = require("vehicle.json")\nreturn {}'
    write_mod(mod, api=1, files={"skatemod.toml": "[build]", "src/main.lua": source})
    cli("build", mod, "--force")
    return "tune", mod, "--write", "--incline", 20


@writing
def check__fix(cli):
    mod = write_mod(Path("mod"))
    for file in (mod / "mod.json", mod / "main.lua"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes())
    return "check", mod, "--fix"


@writing
def build(cli):
    return "build", built_mod(Path("mod")), "--force"


@writing
def pack(cli):
    return "pack", write_mod(Path("mod"), files={"a/b.txt": "b"})


@writing
def pack__again(cli):
    return revised(cli, pack(cli))


@writing
def install(cli):
    return "install", write_mod(Path("mod"), files={"a/b.txt": "b"}), "--to", "game/mods"


@writing
def install__again(cli):
    return revised(cli, install(cli))


@separate_outputs
def sim(cli):
    flags = ["--report", "a.html", "--replay", "a.glb", "--audio", "a.wav", "--flame", "a.json"]
    for name in flags[1::2]:
        Path(name).write_bytes(b"old")
    return "sim", write_mod(Path("mod")), "--ticks", 2, "--force", *flags


@separate_outputs
def test(cli):
    mod = write_mod(Path("mod"), files={"tests/a_test.lua": 'it("a", function() error("a") end)'})
    return "test", mod, "--junit", "a.xml", "--coverage", "--report", "pages"


@separate_outputs
def explore(cli):
    return "explore", write_mod(Path("mod"), FAILING), "--runs", 2, "--report", "pages"


@writing
def import_prop(cli):
    Path("car.glb").write_bytes(car().glb())
    cli("build", built_mod(Path("mod")), "--force")
    return "import-prop", "car.glb", "mod"


@separate_outputs
def dap(cli):
    return "dap", "--pack-extension", "a.vsix"


@writing
def link(cli):
    for name in ("old", "new"):
        game_download(Path(name))
    cli("link", "old")
    return "link", "new"


@writing
def record(cli):
    cli("record", write_mod(Path("mod")), "-o", "copy")
    write_mod(Path("mod"), "-- two\nreturn {}", files={"more.txt": "more"})
    return "record", "mod", "-o", "copy"


@writing
def port(cli):
    cli("new", "old", "--template", "kart")
    return "port", "old", "mod", "--no-trials"
