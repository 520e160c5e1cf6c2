"""The codes that a mod's author has silenced, for a line, a file or the whole project."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..base.source import Source, Span
from ..game.limits import ENTRY_BYTES
from ..game.paths import resolve
from ..game.problems import FileRefusal
from .config import CONFIG_FILE, Config
from .mod import Mod
from .shipping import PatternList

_COMMENT = re.compile(r"--[ \t]*skatemod:[ \t]*ignore(-file)?[ \t]*(?:\[([^\]\r\n]*)\])?")
_FILE_AND_LINE = re.compile(r"(.*?)(?::([0-9]{1,9}))?", re.DOTALL)
_MAX_COMMENT_LINES = 30


class Suppression(NamedTuple):
    """One silenced code. `files` None stands for the project, and `line` None for a whole file."""

    code: str
    written_at: Span
    files: PatternList | str | None = None
    line: int | None = None

    def covers(self, file: str | None, line: int | None) -> bool:
        if isinstance(self.files, PatternList):
            in_file = file is not None and self.files.matches(file)
        else:
            in_file = self.files in (None, file)
        return in_file and self.line in (None, line)


class Suppressions:
    """The suppressions in skatemod.toml and in the comments of the mod's Lua."""

    def __init__(self, config: Config, mod: Mod | None = None) -> None:
        self.by_code: dict[str, list[Suppression]] = {}
        comments = (each for source in _lua_sources(mod) for each in _comments(source))
        for suppression in (*_configured(config), *comments):
            self.by_code.setdefault(suppression.code, []).append(suppression)

    def cover(self, code: str, file: str | None = None, line: int | None = None) -> bool:
        return any(each.covers(file, line) for each in self.by_code.get(code, ()))


def _lua_sources(mod: Mod | None) -> Iterable[Source]:
    if mod is None:
        return []
    if mod.bundle:
        return mod.bundle.sources.values()
    entry = resolve(mod.manifest.entry) or ""
    try:
        return [Source.decode(entry, mod.files.read(entry, ENTRY_BYTES))]
    except FileRefusal:
        return []


def _configured(config: Config) -> Iterator[Suppression]:
    at = Span(CONFIG_FILE)
    yield from (Suppression(code, at) for code in config.ignore)
    for key, codes in config.ignore_in.items():
        found = _FILE_AND_LINE.fullmatch(key)
        files, line = found.groups() if found else (key, None)
        pattern = PatternList([files])
        yield from (Suppression(code, at, pattern, int(line) if line else None) for code in codes)


def _comments(source: Source) -> Iterator[Suppression]:
    for comment in _COMMENT.finditer(source.text):
        at = source.span(*comment.span())
        alone = not source.line(at.line)[: at.column - 1].strip()
        line = None if comment[1] else _next_code_line(source, at.line) if alone else at.line
        for code in (comment[2] or "").split(","):
            yield Suppression(code.strip(), at, source.file, line)


def _next_code_line(source: Source, line: int) -> int:
    """Other comments may stand between a suppression and what it covers, up to a screenful."""
    following = range(line + 1, line + _MAX_COMMENT_LINES)
    return next((n for n in following if not source.line(n).lstrip().startswith("--")), line + 1)
