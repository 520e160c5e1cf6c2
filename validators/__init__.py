"""Find what the game would refuse, and pack or install only what it would accept."""

from ..base.exports import lazy_exports

__getattr__ = lazy_exports(__name__)
