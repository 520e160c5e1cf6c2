"""Run mods without the game."""

from ..base.exports import lazy_exports

__getattr__ = lazy_exports(__name__)
