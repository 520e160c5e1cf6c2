"""An author's folder: settings, the files that ship, building, packing and installing."""

from typing import TYPE_CHECKING

from ..base.exports import lazy_exports

if TYPE_CHECKING:
    from ..base.errors import SkatemodError

__all__ = ["SkatemodError"]
__getattr__ = lazy_exports(__name__, {"SkatemodError": "..base.errors"})
