"""Which folder may import which."""

import ast
import graphlib
import importlib.util
from collections import defaultdict

import pytest

from support.shared import REPOSITORY

LAYERS = [
    "cli",
    "live",
    "reports",
    "testing",
    "importers",
    "templates",
    "sim",
    "validators",
    "project",
    "game",
    "base",
]


def imports(folder):
    """Each file under `folder` with each module that it imports."""
    for path in sorted((REPOSITORY / folder).rglob("*.py")):
        name = path.relative_to(REPOSITORY)
        package = ".".join(["skatemod", *name.parts[:-1]])
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((name.as_posix(), alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), package
                )
                yield from ((name.as_posix(), f"{module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("folder", LAYERS)
def test_a_folder_imports_only_from_those_below_it(folder):
    above = tuple(f"skatemod.{name}." for name in LAYERS[: LAYERS.index(folder)])

    assert [pair for pair in imports(folder) if pair[1].startswith(above)] == []


def module_path(name):
    """An imported name as the folders and the file that hold it."""
    parts = name.split(".")[1:]
    path = REPOSITORY.joinpath(*parts)
    return parts if path.is_dir() or path.with_suffix(".py").exists() else parts[:-1]


@pytest.mark.parametrize("folder", LAYERS)
def test_no_files_or_subfolders_import_each_other_in_a_circle(folder):
    """Imports inside functions and behind TYPE_CHECKING count too."""
    needs = defaultdict(set)
    for file, module in imports(folder):
        if module.startswith(f"skatemod.{folder}."):
            own, other = file.removesuffix(".py").split("/"), module_path(module)
            # An import joins the two siblings at which the paths part.
            for depth, (mine, theirs) in enumerate(zip(own, other, strict=False), start=1):
                if mine != theirs:
                    needs["/".join(own[:depth])].add("/".join(other[:depth]))
                    break

    assert needs
    graphlib.TopologicalSorter(needs).prepare()  # raises CycleError, which names the circle


def test_systems_do_not_import_the_game_that_runs_them():
    above = ("skatemod.sim.games.", "skatemod.sim.mods.", "skatemod.sim.run.")

    assert [pair for pair in imports("sim/systems") if pair[1].startswith(above)] == []


def test_only_the_physics_folder_imports_an_engine():
    users = {
        file
        for folder in LAYERS
        for file, module in imports(folder)
        if module.partition(".")[0] in ("rapier3d", "pybullet", "pybullet_utils")
    }

    assert users
    assert [file for file in users if not file.startswith("sim/physics/")] == []
