"""A private pybullet simulation that prints nothing."""

import ctypes
import importlib
import os
import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ....base.errors import SkatemodError


@contextmanager
def silenced() -> Iterator[None]:
    """pybullet writes from C, past `sys.stdout`, and would spoil a JSON report."""
    streams = {number: os.dup(number) for number in (1, 2)}
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123 (not a path on Windows)
        for number in streams:
            os.dup2(nowhere.fileno(), number)
    try:
        yield
    finally:
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
        for number, saved in streams.items():
            os.dup2(saved, number)
            os.close(saved)


def load_pybullet() -> Any:
    try:
        with silenced():
            return importlib.import_module("pybullet")
    except ImportError:
        raise SkatemodError(
            "the bullet engine needs pybullet, which is not installed",
            "run `pip install pybullet`, which is all that the extra skatemod[bullet] adds. "
            "Except on Linux with Python 3.11, that takes a C++ compiler",
        ) from None


class Client:
    """The pybullet module, with every function bound to one simulation."""

    def __init__(self) -> None:
        self._module = module = load_pybullet()
        with silenced():
            self._id = module.connect(module.DIRECT)
        self.close = weakref.finalize(self, module.disconnect, physicsClientId=self._id)

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._module, name)
        if callable(member):
            member = partial(member, physicsClientId=self._id)
        setattr(self, name, member)
        return member
