"""Which files of an author's folder belong to the mod that players get.

Everything ships unless it is known to be a tool's file, since Lua can compute an asset's name.
"""

import re
from collections.abc import Iterable
from fnmatch import translate

from ..game.formats.manifest import MANIFEST_FILE
from ..game.paths import resolve
from .config import CONFIG_FILE, Config

SOURCE_FOLDER = "src"
LEFT_OUT = (
    ".*",
    f"/{CONFIG_FILE}",
    "/tests/",
    "/dist/",
    "/*.zip",
    "/*.html",
    "/*.sarif",
    "/junit*.xml",
    "/*.lcov",
    "*.recording.log",
    "/lcov.info",
    "/preview*.png",
    "/*.preview.png",
    "/*.code-workspace",
    "__MACOSX/",
    "__pycache__/",
    "node_modules/",
    "Thumbs.db",
    "desktop.ini",
    "*.blend1",
    "*~",
)


class Pattern:
    """A pattern in the manner of .gitignore, in any letter case.

    With a `/` at its start or inside, it counts from the root; otherwise it matches a name at
    any depth. A `/` at its end matches only folders. What matches a folder matches all in it.
    """

    def __init__(self, text: str) -> None:
        text = text.replace("\\", "/")
        self.folders_only = text.endswith("/")
        self.anchored = "/" in text.rstrip("/")
        parts = [part for part in text.split("/") if part not in ("", ".")]
        self.parts = [None if p == "**" else re.compile(translate(p), re.IGNORECASE) for p in parts]
        if not self.anchored:
            self.parts.insert(0, None)

    def matches(self, path: str, is_folder: bool = False) -> bool:
        names = path.split("/")
        return self._reach(names[:-1] if self.folders_only and not is_folder else names)[0]

    def may_match_inside(self, folder: str) -> bool:
        """Whether the pattern names something below `folder`."""
        return self.anchored and any(self._reach(folder.split("/")))

    def _reach(self, names: list[str]) -> tuple[bool, bool]:
        """Whether the pattern matches a prefix of `names`, and whether a longer path could."""
        reached = {0}
        for name in names:
            for index in range(len(self.parts)):
                if index in reached and self.parts[index] is None:
                    reached.add(index + 1)
            following = set()
            for index in reached - {len(self.parts)}:
                if (part := self.parts[index]) is None:
                    following |= {index, index + 1}
                elif part.match(name):
                    following.add(index + 1)
            if len(self.parts) in following:
                return True, True
            reached = following
        return False, bool(reached)


class Shipping:
    """A test of whether a path ships. mod.json and the entry always do."""

    def __init__(self, config: Config, entry: str | None) -> None:
        sources = [f"/{SOURCE_FOLDER}/"] if config.build else []
        self._left_out = _patterns([*LEFT_OUT, *sources, *config.exclude])
        self._included = _patterns(config.include)
        self._essential = [MANIFEST_FILE, *([entry] if entry else [])]
        stand_ins = {resolve(spec.strip().replace("\\", "/")) for spec in config.stand_ins.values()}
        self._stand_ins = stand_ins - config.stand_ins.keys()

    def __call__(self, path: str, is_folder: bool = False) -> bool:
        if any(name == path or name.startswith(path + "/") for name in self._essential):
            return True
        for pattern in self._included:
            if pattern.matches(path, is_folder) or (is_folder and pattern.may_match_inside(path)):
                return True
        if not is_folder and path in self._stand_ins:
            return False
        return not any(pattern.matches(path, is_folder) for pattern in self._left_out)


def _patterns(texts: Iterable[str]) -> list[Pattern]:
    return [Pattern(text) for text in texts]
