"""Turn downloaded models and animations into mod files."""

from ..base.exports import lazy_exports

__getattr__ = lazy_exports(__name__)
