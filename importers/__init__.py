"""Turn downloaded models and animations into mod files."""

from typing import TYPE_CHECKING

from ..game.exports import lazy_exports

if TYPE_CHECKING:
    from .kart.result import ImportedWheel, KartImport
    from .kart.run import import_kart

__all__ = ["ImportedWheel", "KartImport", "import_kart"]
__getattr__ = lazy_exports(
    __name__,
    {"import_kart": ".kart.run", "KartImport": ".kart.result", "ImportedWheel": ".kart.result"},
)
