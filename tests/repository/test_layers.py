"""Which folder may import which."""

import ast
import importlib.util

import pytest

from support.shared import REPOSITORY

LAYERS = [
    "cli",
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


def test_only_the_physics_folder_imports_an_engine():
    users = {
        file
        for folder in LAYERS
        for file, module in imports(folder)
        if module.partition(".")[0] in ("rapier3d", "pybullet", "pybullet_utils")
    }

    assert users
    assert [file for file in users if not file.startswith("sim/physics/")] == []
