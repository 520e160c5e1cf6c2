"""Where a released mod may go, and under which name."""

import re
from pathlib import Path

from ...game.paths import resolve
from ..mod import Mod
from ..shipping import Shipping


def file_stem(mod_id: str) -> str:
    """The id as a file name. The game skips a leading dot, and Windows drops a trailing one."""
    return re.sub(r"^\.|\.$", "_", mod_id)


def would_ship(mod: Mod, path: Path) -> bool:
    """Whether a file written at `path` would become a part of the mod itself."""
    root, path = mod.path.resolve(), path.resolve()
    ships = Shipping(mod.config, resolve(mod.manifest.entry))
    return path.is_relative_to(root) and ships(path.relative_to(root).as_posix())
