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


class _Pattern:
    """One pattern in the manner of .gitignore, in any letter case.

    With a `/` at its start or inside, it counts from the root; otherwise it matches a name at
    any depth. A `/` at its end matches only folders, and a `!` at its start makes an exception.
    """

    def __init__(self, text: str) -> None:
        self.is_exception = text.startswith("!")
        text = text.removeprefix("!").replace("\\", "/")
        self.folders_only = text.endswith("/")
        self.anchored = "/" in text.rstrip("/")
        parts = [part for part in text.split("/") if part not in ("", ".")]
        self.parts = [None if p == "**" else re.compile(translate(p), re.IGNORECASE) for p in parts]

    def matches(self, path: str, is_folder: bool) -> bool:
        if self.folders_only and not is_folder:
            return False
        names = path.split("/") if self.anchored else [path.rpartition("/")[2]]
        return len(self.parts) in self._advance(names)

    def may_match_inside(self, folder: str) -> bool:
        return self.anchored and bool(self._advance(folder.split("/")) - {len(self.parts)})

    def _advance(self, names: list[str]) -> set[int]:
        """How many of the pattern's parts `names` can use up. `**` allows several answers."""
        reached = {0}
        for name in names:
            following = set()
            for index, part in enumerate(self.parts):
                if index in reached and part is None:
                    reached.add(index + 1)
                    following |= {index, index + 1}
                elif index in reached and part and part.match(name):
                    following.add(index + 1)
            if not (reached := following):
                break
        return reached


class PatternList:
    """Patterns of which the last that matches decides. Without one, the path's folder decides."""

    def __init__(self, texts: Iterable[str], prunes: bool = False) -> None:
        """With `prunes`, only an exception written from the root reaches into a matched folder."""
        self._prunes = prunes
        self._patterns = [_Pattern(text) for text in texts][::-1]
        self._folders = dict[str, bool]()

    def matches(self, path: str, is_folder: bool = False) -> bool:
        folder, undecided = path.rpartition("/")[0], []
        while folder and folder not in self._folders:
            undecided.append(folder)
            folder = folder.rpartition("/")[0]
        inherited = self._folders.get(folder, False)
        for folder in reversed(undecided):
            inherited = self._folders[folder] = self._decide(folder, True, inherited)
        return self._decide(path, is_folder, inherited)

    def may_match_inside(self, folder: str, exceptions: bool) -> bool:
        kind = (pattern for pattern in self._patterns if pattern.is_exception == exceptions)
        return any(pattern.may_match_inside(folder) for pattern in kind)

    def _decide(self, path: str, is_folder: bool, inherited: bool) -> bool:
        for pattern in self._patterns:
            pruned = self._prunes and inherited and not pattern.anchored
            if not pruned and pattern.matches(path, is_folder):
                return not pattern.is_exception
        return inherited


class Shipping:
    """A test of whether a path ships. mod.json and the entry always do."""

    def __init__(self, config: Config, entry: str | None) -> None:
        sources = [f"/{SOURCE_FOLDER}/"] if config.build else []
        self._left_out = PatternList([*LEFT_OUT, *sources, *config.exclude], prunes=True)
        self._included = PatternList(config.include)
        self._essential = [MANIFEST_FILE, *([entry] if entry else [])]
        stand_ins = {resolve(spec.strip().replace("\\", "/")) for spec in config.stand_ins.values()}
        self._stand_ins = stand_ins - config.stand_ins.keys()

    def __call__(self, path: str, is_folder: bool = False) -> bool:
        if any(name == path or name.startswith(path + "/") for name in self._essential):
            return True
        if self._included.matches(path, is_folder):
            return True
        if not is_folder:
            return path not in self._stand_ins and not self._left_out.matches(path, False)
        return (
            not self._left_out.matches(path, True)
            or self._included.may_match_inside(path, exceptions=False)
            or self._left_out.may_match_inside(path, exceptions=True)
        )
