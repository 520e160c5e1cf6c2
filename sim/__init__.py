"""Run mods without the game."""

from typing import TYPE_CHECKING

from ..game.exports import lazy_exports

if TYPE_CHECKING:
    from .options import GameOptions
    from .result import SimResult
    from .run import simulate
    from .trials.result import TrialResult

__all__ = ["GameOptions", "SimResult", "TrialResult", "simulate"]
__getattr__ = lazy_exports(
    __name__,
    {
        "simulate": ".run",
        "GameOptions": ".options",
        "SimResult": ".result",
        "TrialResult": ".trials.result",
    },
)
