"""Find what the game would refuse, and pack or install only what it would accept."""

from typing import TYPE_CHECKING

from ..base.exports import lazy_exports

if TYPE_CHECKING:
    from ..game.codes import Diagnostic, Severity
    from .check import CheckReport, check_mod
    from .release.run import CheckFailed, Release, install_mod, pack_mod

__all__ = [
    "CheckFailed",
    "CheckReport",
    "Diagnostic",
    "Release",
    "Severity",
    "check_mod",
    "install_mod",
    "pack_mod",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "check_mod": ".check",
        "CheckReport": ".check",
        "Diagnostic": "..game.codes",
        "Severity": "..game.codes",
        "pack_mod": ".release.run",
        "install_mod": ".release.run",
        "Release": ".release.run",
        "CheckFailed": ".release.run",
    },
)
