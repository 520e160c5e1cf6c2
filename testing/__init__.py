"""Run and explore a mod's own tests."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .explorer.findings import Exploration, Finding
    from .explorer.search import explore
    from .failures import GameFailure
    from .game.api import Game, ScriptedPlayer
    from .python.remote import open_game
    from .results import CaseResult, Coverage, SuiteResult
    from .runner import run_tests

__all__ = [
    "CaseResult",
    "Coverage",
    "Exploration",
    "Finding",
    "Game",
    "GameFailure",
    "ScriptedPlayer",
    "SuiteResult",
    "explore",
    "open_game",
    "run_tests",
]

# Every pytest run imports this package for its plugin, so nothing is loaded until it is used.
_MODULES = {
    "explorer.findings": ("Exploration", "Finding"),
    "explorer.search": ("explore",),
    "failures": ("GameFailure",),
    "game.api": ("Game", "ScriptedPlayer"),
    "python.remote": ("open_game",),
    "results": ("CaseResult", "Coverage", "SuiteResult"),
    "runner": ("run_tests",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
