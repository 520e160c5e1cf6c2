"""A package's public names, imported on first use so that each command loads only its own."""

import re
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

_EXPORT = re.compile(r"^from (\S+) import (\w+) as \2$", re.MULTILINE)


def lazy_exports(package: str) -> Callable[[str], object]:
    """Return a `__getattr__` for `package`, which also supplies its `__all__`.

    The names are listed once, for type checkers and for us: in the package's `__init__.pyi`,
    each on a line `from .module import Name as Name`.
    """

    def find(name: str) -> object:
        stub = Path(sys.modules[package].__path__[0], "__init__.pyi").read_text(encoding="utf-8")
        modules = {export: module for module, export in _EXPORT.findall(stub)}
        if name == "__all__":
            return sorted(modules)
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(modules[name], package), name)

    return find
