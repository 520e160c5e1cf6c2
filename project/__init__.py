"""An author's folder: settings, the files that ship, building, packing and installing."""

from typing import TYPE_CHECKING

from ..game.exports import lazy_exports

if TYPE_CHECKING:
    from ..game.errors import SkatemodError

__all__ = ["SkatemodError"]
__getattr__ = lazy_exports(__name__, {"SkatemodError": "..game.errors"})
