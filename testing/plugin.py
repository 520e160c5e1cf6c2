"""The pytest plugin. Every pytest run loads it, so the simulator is imported only on use."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ..sim.lua.worker import ModWorker
    from .game.api import Game


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("skatemod_mod", "The mod that the `game` fixture loads, from pytest's rootdir.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "skatemod(mod=None, game=None, **options): the mod (from the test's folder), the build, "
        "and the options of Game.start for the `game` fixture.",
    )


@pytest.fixture(scope="session")
def _skatemod_worker() -> Iterator["ModWorker"]:
    from ..sim.lua.worker import ModWorker

    with ModWorker() as worker:
        yield worker


def _default_mod(request: pytest.FixtureRequest) -> Path:
    if configured := request.config.getini("skatemod_mod"):
        return request.config.rootpath / configured
    for folder in request.path.parents:
        if (folder / "mod.json").is_file():
            return folder
    pytest.fail(
        "the `game` fixture found no mod.json in or above the test's folder; name the mod with "
        '@pytest.mark.skatemod("path") or with the setting skatemod_mod',
        pytrace=False,
    )


@pytest.fixture
def game(request: pytest.FixtureRequest, _skatemod_worker: "ModWorker") -> Iterator["Game"]:
    """A fresh skatemod game with the mod loaded."""
    from .python.remote import game_in

    options = {}
    for marker in reversed(list(request.node.iter_markers("skatemod"))):
        options |= {**dict(zip(["mod"], marker.args, strict=False)), **marker.kwargs}
    named, build = options.pop("mod", None), options.pop("game", None)
    mod = request.path.parent / named if named else _default_mod(request)
    with game_in(_skatemod_worker, mod, build) as played:
        if options:
            played.start(**options)
        yield played
