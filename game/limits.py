"""The limits on a package and its files. A value exactly at a limit passes."""

from ..base.units import MIB

KIB = 1024

# The game's limits.
MANIFEST_BYTES = 64 * KIB
ENTRY_BYTES = 256 * KIB
TEXT_BYTES = 256 * KIB
VEHICLE_BYTES = 128 * KIB
ANIMATION_BYTES = 4 * MIB
RIDER_BYTES = 16 * MIB
VEHICLE_MODEL_BYTES = 32 * MIB
GLB_BYTES = 64 * MIB
WAV_BYTES = 8 * MIB
PNG_BYTES = 4 * MIB
PNG_SIDE_PIXELS = 2048
JSON_DEPTH = 127
PATH_BYTES = 256
MODS_PER_FOLDER = 128
MAX_STRING_CHARACTERS = 128
MAX_ROUNDING_RATIO = 0.95
MIN_WAV_RATE, MAX_WAV_RATE = 8000, 48000
MAX_WAV_SECONDS = 30
API1_PACKAGE_BYTES = 64 * MIB
API1_PACKAGE_ENTRIES = 512
API1_ZIP_NAME_BYTES = 240

# Our own, where the game has none. They keep time and memory bounded.
SOURCE_BYTES = 4 * MIB
CONFIG_BYTES = 64 * KIB
PACKAGE_ENTRIES = 20_000
ZIP_DIRECTORY_BYTES = 4 * MIB
ZIP_EXPANDED_BYTES = 2048 * MIB
ZIP_RATIO = 100
JSON_VALUES = 100_000
GLB_JSON_VALUES = 1_000_000
SCENE_OBJECTS = 100_000


def size_text(size: int) -> str:
    """A limit in its round unit, any other size exactly."""
    for unit, name in ((MIB, "MiB"), (KIB, "KiB")):
        if size and size % unit == 0:
            return f"{size // unit:,} {name}"
    return f"{size:,} bytes"
