"""Find what the game would refuse, without running the mod."""

from typing import TYPE_CHECKING

from ..game.exports import lazy_exports

if TYPE_CHECKING:
    from .check import CheckReport, check_mod
    from .rules import Diagnostic, Severity

__all__ = ["CheckReport", "Diagnostic", "Severity", "check_mod"]
__getattr__ = lazy_exports(
    __name__,
    {"check_mod": ".check", "CheckReport": ".check", "Diagnostic": ".rules", "Severity": ".rules"},
)
