"""Turn downloaded models and animations into mod files."""

from typing import TYPE_CHECKING

from ..base.exports import lazy_exports

if TYPE_CHECKING:
    from .kart.result import ImportedWheel, KartImport
    from .kart.run import import_kart
    from .rider.choices import Anchor, ClipEdit, Hold
    from .rider.result import RiderImport, WrittenClip
    from .rider.run import import_rider

__all__ = [
    "Anchor",
    "ClipEdit",
    "Hold",
    "ImportedWheel",
    "KartImport",
    "RiderImport",
    "WrittenClip",
    "import_kart",
    "import_rider",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "import_kart": ".kart.run",
        "KartImport": ".kart.result",
        "ImportedWheel": ".kart.result",
        "import_rider": ".rider.run",
        "RiderImport": ".rider.result",
        "WrittenClip": ".rider.result",
        "ClipEdit": ".rider.choices",
        "Anchor": ".rider.choices",
        "Hold": ".rider.choices",
    },
)
