"""The files of the mod that is debugged, and the lines of its entry file that they become."""

import re
from functools import cached_property
from pathlib import Path

from ...base.errors import SkatemodError
from ...base.hints import did_you_mean, quote
from ...game.errors import Refusal
from ...project.bundle.library import is_library, library_path
from ...project.mod import open_mod
from ...sim.inspection.expressions import check_expression
from ...sim.mods.source_map import SourceMap
from ...testing.coverage import code_lines
from .messages import Breakpoint

_TICK = re.compile(r"tick\s*(?:==|[=:])?\s*([0-9]{1,12})", re.IGNORECASE)
_PLACE = re.compile(r"(?:(.+):)?([0-9]{1,9})")


class DebuggedMod:
    """A mod as it was when debugging began."""

    def __init__(self, path: Path, game: str | None = None) -> None:
        self.path, self._game = path.absolute(), game
        try:
            self._mod = open_mod(path, game)
            self._entry = self._mod.entry_source()
        except Refusal as refusal:
            raise SkatemodError(f"cannot debug {path}: {refusal.text}", refusal.help) from None
        self._fingerprint = self._mod.fingerprint()
        self._map = SourceMap(self._mod)
        self.id = self._mod.manifest.id

    def has_changed(self) -> bool:
        try:
            return open_mod(self.path, self._game).fingerprint() != self._fingerprint
        except (Refusal, SkatemodError):
            return True

    def lines_of(self, file: str) -> list[str]:
        bundle = self._mod.bundle
        source = bundle.sources.get(file) if bundle else None
        text = source.text if source else self._entry if file == self._map.root_file else ""
        return re.split(r"\r\n|[\r\n]", text)

    def path_of(self, file: str) -> Path | None:
        """Where a source file is on disk, if it is."""
        path = library_path(file) if is_library(file) else self.path / file
        return path if path.is_file() else None

    def find_file(self, name: str) -> str:
        """The source file that a user means: by its path, or that from the mod or from src/."""
        files = [file for file in self._map.files if file.endswith(".lua")]
        wanted = name.replace("\\", "/").removeprefix("./")
        for file in files:
            path = self.path_of(file)
            if file in (wanted, f"src/{wanted}") or (
                path and path.resolve() == Path(name).resolve()
            ):
                return file
        own = [file for file in files if not is_library(file)]
        raise SkatemodError(f"the mod runs no code from {name}", did_you_mean(wanted, own))

    def line_breakpoint(
        self, id: int, file: str, line: int, condition: str | None = None, log: str | None = None
    ) -> tuple[Breakpoint, int]:
        """A breakpoint on the first line of code from `line` on, and that line."""
        for entry_line, (in_file, at) in self._code.items():
            if in_file == file and at >= line:
                return Breakpoint(id, (entry_line,), None, _checked(condition), log), at
        raise SkatemodError(f"{file} has no code from line {line} on", "choose an earlier line")

    def named_breakpoint(
        self, id: int, name: str, condition: str | None = None, log: str | None = None
    ) -> tuple[Breakpoint, str]:
        """A breakpoint at `FILE:LINE`, `LINE`, `tick N` or a function, and where it ended up."""
        name = name.strip()
        if tick := _TICK.fullmatch(name):
            return Breakpoint(id, (), int(tick[1]), _checked(condition), log), f"tick {tick[1]}"
        if place := _PLACE.fullmatch(name):
            file = self.find_file(place[1]) if place[1] else self._map.root_file
            point, line = self.line_breakpoint(id, file, int(place[2]), condition, log)
            return point, f"{file}:{line}"
        # The line of a function's head runs when it is defined, not when it is called.
        lines = tuple(
            next((line for line in self._code if first < line <= last), first)
            for first, last in self._map.lines_of_functions(name)
        )
        if not lines:
            help_text = "write FILE:LINE, a function's name, or tick N"
            raise SkatemodError(f"the mod has no function {quote(name)}", help_text)
        places = ", ".join("{}:{}".format(*self._mod.locate(line)) for line in lines)
        return Breakpoint(id, lines, None, _checked(condition), log), places

    @cached_property
    def _code(self) -> dict[int, tuple[str, int]]:
        """The source of each line of the entry file that holds code, in order."""
        return {line: self._mod.locate(line) for line in sorted(code_lines(self._entry))}


def _checked(condition: str | None) -> str | None:
    if condition:
        check_expression(condition)
    return condition or None
