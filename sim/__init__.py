"""Run mods without the game."""

from typing import TYPE_CHECKING

from ..base.exports import lazy_exports

if TYPE_CHECKING:
    from .core.options import GameOptions
    from .run.result import SimResult
    from .run.simulate import simulate
    from .trials.result import TrialResult

__all__ = ["GameOptions", "SimResult", "TrialResult", "simulate"]
__getattr__ = lazy_exports(
    __name__,
    {
        "simulate": ".run.simulate",
        "GameOptions": ".core.options",
        "SimResult": ".run.result",
        "TrialResult": ".trials.result",
    },
)
