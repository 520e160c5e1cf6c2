"""How large an input may be. Each limit sits well above a real vehicle model."""

from ..errors import SkatemodError
from ..units import MIB

MAX_FILE_BYTES = 512 * MIB
MAX_READ_BYTES = 1024 * MIB
MAX_DECODED_BYTES = 1024 * MIB
MAX_FILES = 20_000
MAX_ZIP_DEPTH = 3
MAX_ZIP_RATIO = 300
MAX_PART_FILES = 64
MAX_TRIANGLES = 4_000_000
MAX_PARTS = 50_000
MAX_IMAGE_PIXELS = 8192 * 8192
DECODER_SECONDS = 120


class CorruptModel(Exception):
    """A file contradicts its own format. The loader adds the file's name and the help."""


def check_complexity(triangles: int, parts: int = 0) -> None:
    for found, limit, what in (
        (triangles, MAX_TRIANGLES, "triangles"),
        (parts, MAX_PARTS, "meshes"),
    ):
        if found > limit:
            raise SkatemodError(
                f"the model has more than {limit:,} {what}",
                "decimate it in a 3D editor, or export only the vehicle",
            )
