"""An author's folder: settings, the files that ship, building, packing and installing."""

from ..base.exports import lazy_exports

__getattr__ = lazy_exports(__name__)
