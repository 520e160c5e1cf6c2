"""Following the mods on disk: their latest versions, and what `check` finds in them."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...base.errors import SkatemodError
from ...game.codes import Diagnostic, Severity
from ...game.codes.entry import ENTRY_STALE
from ...game.errors import Refusal
from ...project.watch import changes
from ...validators.check import check_mod
from .problems import PageProblem
from .stored import Version, store_version


class SavedMods:
    """Watches mods from a thread. Its mappings are replaced whole, so any thread can read them."""

    def __init__(self, paths: Sequence[Path], game: str | None, store: Path) -> None:
        self.paths = paths
        self._game, self._store = game, store
        self.versions: Mapping[Path, Version] = {}
        """The mods that the game would load."""
        self.findings: Mapping[Path, list[PageProblem]] = {}
        self._refusals: dict[Path, PageProblem] = {}
        self._stopped = threading.Event()
        self._changes = changes(paths, stop=self._stopped)
        self._thread = threading.Thread(target=self._watch, daemon=True)
        next(self._changes)
        self.read()

    def start_watching(self) -> None:
        self._thread.start()

    def stop_watching(self) -> None:
        self._stopped.set()
        self._thread.join(3)

    def read(self) -> None:
        versions, self._refusals = {}, {}
        for path in self.paths:
            try:
                versions[path] = store_version(path, self._game, self._store)
            except (Refusal, SkatemodError, OSError) as error:
                self._refusals[path] = PageProblem.of_exception(error)
        self.versions = versions

    def check(self) -> None:
        self.findings = {path: self._findings_of(path) for path in self.paths}

    def _watch(self) -> None:
        self.check()
        for _ in self._changes:
            self.read()  # first, so that a slow check does not delay the reload
            self.check()

    def _findings_of(self, path: Path) -> list[PageProblem]:
        try:
            found = [d for d in check_mod(path, self._game).diagnostics if _matters_in_play(d)]
        except (SkatemodError, OSError) as error:
            return [PageProblem.of_exception(error)]
        folder = f"{path.resolve().name}/" if len(self.paths) > 1 else ""
        problems = [PageProblem.of_diagnostic(diagnostic, folder) for diagnostic in found]
        if path in self._refusals and not any(problem.tone == "bad" for problem in problems):
            problems.append(self._refusals[path])
        return sorted(problems, key=lambda problem: problem.tone != "bad")


def _matters_in_play(found: Diagnostic) -> bool:
    """The entry file on disk is stale after every save, and `play` runs the sources instead."""
    return found.severity != Severity.NOTE and found.code != ENTRY_STALE
