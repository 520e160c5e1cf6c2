"""Records what a release of skatemod offers and stores, for `tests/promises` to hold us to.

With that release installed, run this file to add it to `tests/promises/releases`:

    python tests/support/promises.py NAME MODEL.glb
"""

import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import re
import shlex
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import typer

from skatemod.cli import main
from skatemod.templates.scaffold import template_names

RELEASES = Path(__file__).parents[1] / "promises" / "releases"
INSTALLED = "kart"
"""The project that is installed in the archive's `mods` folder."""
CLASSES_PUBLIC_IN_FULL = ("Game", "ScriptedPlayer", "SimResult", "TrialResult")
"""Of other classes, only the members that docs/python.md names are public."""
CLASSES_THAT_USERS_CALL = ("GameOptions", "ClipEdit")

FAULTY_MOD = {
    "mod.json": '{"id": "faulty", "name": "F", "version": "1.0.0", "api": 2, "author": "A",'
    ' "description": "D", "entry": "main.lua"}',
    "main.lua": """return {
  on_load = function() sdk.log("hello") sdk.physics.remove("absent") end,
  on_fixed_update = function()
    if sdk.input.down("KeyE") then sdk.no_such_function() end
  end,
}
""",
    "tests/a_test.lua": 'test("stops", function(game) game:press("KeyE") end)\n',
}
OTHER_RUNS = (
    "check faulty",
    "sim faulty --ticks 9 --press KeyE@5",
    "test faulty --coverage",
    "explore faulty --runs 1",
    "pack faulty",
    "sim no-such-mod",
    "sim car --ticks 20 --no-trials --press F10@5 --audio car.wav",
    "build car",
    "new fresh",
    "import-kart model.glb imported --force",
    "import-rider --seated imported --force",
    "tune kart --incline 10",
)
"""Between them and `project_runs`, these print the JSON keys of every command."""


def project_runs(project):
    commands = ("check {} --strict", "sim {} --ticks 60 --press F10@5", "test {}", "pack {}")
    return [command.format(project) for command in (*commands, "install {} --to mods")]


def run_json(line):
    """The exit code and the JSON of a command line."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        code = main.run([*shlex.split(line), "--format", "json"])
    return int(code), json.loads(printed.getvalue())


def key_paths(value, path=""):
    """Every key in a JSON value, such as `.trials[].figures.speed`."""
    if isinstance(value, dict):
        paths = [{f"{path}.{k}"} | key_paths(item, f"{path}.{k}") for k, item in value.items()]
    else:
        paths = [key_paths(item, f"{path}[]") for item in value] if isinstance(value, list) else []
    return set().union(*paths)


def command_flags():
    commands = typer.main.get_command(main._application([])).commands
    return {
        name: sorted(flag for option in command.params for flag in option.opts if flag[0] == "-")
        for name, command in commands.items()
    }


def members(owner):
    """Those of instances too."""
    fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
    assigned = re.findall(r"self\.(\w+)", inspect.getsource(owner))
    return {*dir(owner), *(field.name for field in fields), *assigned}


def parameters(function):
    """As they are written, with `=` for a default: `*mods`, `ticks=`, and `*` before keywords."""
    plain = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else 0)
        for each in inspect.signature(function).parameters.values()
    ]
    return str(inspect.Signature(plain)).replace("=0", "=")[1:-1]


def python_names(page):
    """Each public name, with its parameters if users call it."""
    documented = set(re.findall(r"`(\w+)", page))
    names = {}
    for package in re.findall(r"^## `(.+)`", page, re.MULTILINE):
        module = importlib.import_module(package)
        for name in module.__all__:
            value = getattr(module, name)
            is_called = not inspect.isclass(value) or name in CLASSES_THAT_USERS_CALL
            names[f"{package}:{name}"] = parameters(value) if is_called else None
            for member in sorted(members(value)) if inspect.isclass(value) else ():
                if member[0] != "_" and (member in documented or name in CLASSES_PUBLIC_IN_FULL):
                    method = getattr(value, member, None)
                    taken = parameters(method) if inspect.isfunction(method) else None
                    names[f"{package}:{name}.{member}"] = taken
    return names


def _write_projects(model):
    shutil.copy(model, "model.glb")
    source = "https://example.org/skatemod.git"
    lines = [f"new {name} --template {name} --source {source}" for name in template_names()]
    lines += ["import-kart model.glb imported", "import-rider --seated imported"]
    for line in [*lines, f"install {INSTALLED} --to mods"]:
        assert run_json(line)[0] == 0, line
    for record in Path("mods").rglob(f".*/{INSTALLED}*.json"):
        text = record.read_text(encoding="utf-8")
        record.write_text(text.replace(str(Path.cwd()), "/projects"), encoding="utf-8")
    for path, text in FAULTY_MOD.items():
        Path("faulty", path).parent.mkdir(exist_ok=True)
        Path("faulty", path).write_text(text, encoding="utf-8")


def _anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def record_release(name, model):
    page = (Path(main.__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    projects = [*template_names(), "imported"]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        _write_projects(model)
        with tarfile.open(RELEASES / f"{name}.tar.xz", "w:xz") as archive:
            archive.add(".", filter=_anonymous)
        runs = {}
        for line in [*(line for each in projects for line in project_runs(each)), *OTHER_RUNS]:
            code, printed = run_json(line)
            runs[line] = {"exit": code, "keys": " ".join(sorted(key_paths(printed)))}
    with contextlib.redirect_stdout(io.StringIO()) as rule_list:
        main.run(["explain"])
    offered = {
        "projects": projects,
        "flags": {command: " ".join(flags) for command, flags in command_flags().items()},
        "codes": " ".join(re.findall(r"^  ([a-z][\w-]+)", rule_list.getvalue(), re.MULTILINE)),
        "python": python_names(page),
        "runs": runs,
    }
    (RELEASES / f"{name}.json").write_text(json.dumps(offered, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record_release(sys.argv[1], Path(sys.argv[2]).resolve())
