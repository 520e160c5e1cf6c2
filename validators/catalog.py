"""Every code. A code enters the registry when its module is imported."""

from importlib import import_module
from pkgutil import walk_packages

from ..base.errors import SkatemodError
from ..base.hints import did_you_mean
from ..game import codes
from ..game.codes import CODES, Code, Group


def all_codes() -> list[Code]:
    """By group, then by name."""
    for package in (codes, import_module(".", __package__)):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    groups = list(Group)
    return sorted(CODES.values(), key=lambda code: (groups.index(code.group), code))


def code_named(name: str) -> Code:
    if name not in (known := all_codes()):
        help = did_you_mean(name, known, "`skatemod explain` lists them all")
        raise SkatemodError(f"there is no code called {name!r}", help)
    return CODES[name]
