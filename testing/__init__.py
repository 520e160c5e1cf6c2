"""Run and explore a mod's own tests."""

from typing import TYPE_CHECKING

from ..base.exports import lazy_exports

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
__getattr__ = lazy_exports(
    __name__,
    {
        "CaseResult": ".results",
        "Coverage": ".results",
        "Exploration": ".explorer.findings",
        "Finding": ".explorer.findings",
        "Game": ".game.api",
        "GameFailure": ".failures",
        "ScriptedPlayer": ".game.api",
        "SuiteResult": ".results",
        "explore": ".explorer.search",
        "open_game": ".python.remote",
        "run_tests": ".runner",
    },
)
