"""`check`: every problem of a mod, found without running it."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from ..base.source import Source, Span
from ..game.builds import BUILDS, Build, builds_of
from ..game.codes import Diagnostic, Excerpt, Group, Severity
from ..game.codes.entry import ENTRY_STALE
from ..game.codes.package import TOO_LARGE_TO_CHECK, WRAPPING_FOLDER
from ..game.formats.detection import declared_api
from ..game.formats.manifest import MANIFEST, MANIFEST_FILE, Manifest, read_manifest
from ..game.limits import MANIFEST_BYTES, RIDER_BYTES
from ..game.problems import FileRefusal
from ..game.schema.document import Document
from ..project.mod import Mod, mod_of
from ..project.package import Package, inspect_package
from ..project.suppression import Suppressions
from .assets import AssetCache, check_assets
from .entry import check_entry
from .findings import LuaFindings, diagnose
from .package import check_package
from .suppression import suppress

MAX_OF_ONE_KIND = 100
_EXCERPT_SIDE = 70

API1_MOD = Group.MANIFEST.note(
    "api1-mod",
    """The mod is for API 1, which today's builds of the game refuse.

    It needs an API 1 build. `skatemod port` makes a version for today's builds from it.
    """,
)


@dataclass(frozen=True)
class CheckReport:
    """What `check` found in one mod. `game` names the build; `id` is None if it is unreadable."""

    path: Path
    game: str
    id: str | None
    diagnostics: tuple[Diagnostic, ...]
    suppressed: tuple[Diagnostic, ...] = ()
    errors_by_build: Mapping[str, tuple[Diagnostic, ...]] = field(default_factory=dict, hash=False)
    """For each build of the mod's API, the errors that it has there."""

    @property
    def builds(self) -> dict[str, bool]:
        """For each build of the mod's API, whether the mod has no error there."""
        return {
            build.name: not self.errors_on(build.name)
            for build in BUILDS.values()
            if build.name in self.errors_by_build
        }

    def errors_on(self, game: str) -> tuple[Diagnostic, ...]:
        """Its errors on a build, with those that were added later, such as a duplicate id."""
        own = tuple(found for found in self.diagnostics if found.severity == Severity.ERROR)
        if game == self.game:
            return own
        first = self.errors_by_build.get(self.game, own)
        return (*self.errors_by_build[game], *(found for found in own if found not in first))

    def errors_only_on(self, game: str) -> list[Diagnostic]:
        """Its errors on another build, at places that have none on its own."""
        places = {found.span for found in self.errors_on(self.game)}
        return [found for found in self.errors_on(game) if found.span not in places]

    def excusing_stale_entry(self) -> "CheckReport":
        """The report with `entry-stale` as a note: under `--watch`, each save would cause it."""
        diagnostics = (
            replace(found, severity=Severity.NOTE) if found.code == ENTRY_STALE else found
            for found in self.diagnostics
        )
        errors = {
            game: tuple(found for found in errors if found.code != ENTRY_STALE)
            for game, errors in self.errors_by_build.items()
        }
        return replace(self, diagnostics=tuple(diagnostics), errors_by_build=errors)

    def count(self, severity: Severity) -> int:
        return sum(found.severity == severity for found in self.diagnostics)

    def ok(self, strict: bool = False) -> bool:
        """Whether there is no error, and with `strict` no warning either."""
        return not self.count(Severity.ERROR) and not (strict and self.count(Severity.WARNING))


def check_mod(path: str | os.PathLike[str], game: str | None = None) -> CheckReport:
    """Check a mod's folder or ZIP against the build `game`, by default the one it is meant for.

    Whatever is wrong with the mod is in the report. Raises `SkatemodError` only if the path or
    its skatemod.toml is unusable.
    """
    return check_unsaved(Path(path), game, {})


def check_unsaved(path: Path, game: str | None, unsaved: Mapping[str, bytes]) -> CheckReport:
    """Check a folder as if the files in `unsaved` had those contents."""
    package = inspect_package(path, game, unsaved)
    found = list(check_package(package))
    content, mod = None, None
    # In a folder that only wraps a mod, every path would be reported as wrong.
    not_read = {TOO_LARGE_TO_CHECK, *([WRAPPING_FOLDER] if path.is_dir() else [])}
    if all(problem.code not in not_read for problem in package.problems):
        try:
            mod = mod_of(package, _best_manifest(package))
            content = _Content(package, mod)
            found += content.diagnostics()
        except FileRefusal as refusal:
            content = None
            found += diagnose([refusal.problem])
    suppressions = Suppressions(package.config, mod)
    found, silenced = suppress(found, suppressions)
    manifest = package.manifest
    mod_id = manifest.value.id if manifest and manifest.is_valid("id") else None
    shown = tuple(_with_excerpts(_capped(in_order(found)), package, mod))
    by_build = {}
    for build in builds_of(_declared_api(package)):
        there = shown
        if content and build != package.build:
            there = in_order(suppress(content.diagnostics_on(build), suppressions)[0])
        by_build[build.name] = tuple(each for each in there if each.severity == Severity.ERROR)
    return CheckReport(path, package.build.name, mod_id, shown, tuple(in_order(silenced)), by_build)


def _declared_api(package: Package) -> int:
    return (package.manifest and declared_api(package.manifest.root)) or package.build.api


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """By place, without repeats. Of an error and a warning that say the same, the error stays."""
    severities = list(Severity)
    unique: dict[tuple[Span, str, str], Diagnostic] = {}
    for found in sorted(diagnostics, key=lambda found: severities.index(found.severity)):
        unique.setdefault((found.span, found.code, found.message), found)
    return [unique[key] for key in sorted(unique)]


def _best_manifest(package: Package) -> Manifest:
    """The manifest, with main.lua as its entry if mod.json gives no valid one."""
    if package.manifest and package.manifest.is_valid("entry"):
        return package.manifest.value
    return replace(
        package.manifest.value if package.manifest else MANIFEST.blank(), entry="main.lua"
    )


class _Content:
    """Checks the files of a mod, for one build after another without reading them again."""

    def __init__(self, package: Package, mod: Mod) -> None:
        self._package, self._mod = package, mod
        self._assets: AssetCache = {}
        self._lua = self._check_entry(mod, package.manifest)

    def diagnostics(self) -> list[Diagnostic]:
        found = [*self._lua.diagnostics, *check_assets(self._mod, self._lua, self._assets)]
        manifest = self._package.manifest
        if manifest and manifest.is_valid("api") and manifest.value.api == 1:
            message = "this is an API 1 mod: today's API 2 builds of the game refuse it"
            found.append(API1_MOD.at(manifest.span("api"), message, "run it on an API 1 build"))
        return found

    def diagnostics_on(self, build: Build) -> list[Diagnostic]:
        """All that can be an error on another build, that of the package included."""
        package, mod = self._package, replace(self._mod, build=build)
        if build.api != package.build.api:
            return list(check_mod(package.path, build.name).diagnostics)
        vars(mod)["bundle"] = self._mod.bundle
        problems, manifest = package.problems, package.manifest
        if manifest:
            problems = [problem for problem in problems if problem not in manifest.problems]
            manifest = read_manifest(package.files.read(MANIFEST_FILE, MANIFEST_BYTES), build)
            problems += manifest.problems
        lua = self._check_entry(mod, manifest) if build in self._lua.differs_on else self._lua
        return [*diagnose(problems), *lua.diagnostics, *check_assets(mod, lua, self._assets)]

    @staticmethod
    def _check_entry(mod: Mod, manifest: Document[Manifest] | None) -> LuaFindings:
        named = mod.manifest.entry in mod.files or (manifest and manifest.is_valid("entry"))
        return check_entry(mod, manifest) if named else LuaFindings()


def _capped(diagnostics: list[Diagnostic]) -> Iterator[Diagnostic]:
    totals = Counter((found.file, found.code, found.severity) for found in diagnostics)
    seen: Counter[tuple[str, str, Severity]] = Counter()
    for found in diagnostics:
        kind = (found.file, found.code, found.severity)
        seen[kind] += 1
        if seen[kind] == MAX_OF_ONE_KIND < totals[kind]:
            more = f" (and {totals[kind] - MAX_OF_ONE_KIND:,} more of this kind in this file)"
            yield replace(found, message=found.message + more)
        elif seen[kind] <= MAX_OF_ONE_KIND:
            yield found


def _with_excerpts(
    diagnostics: Iterable[Diagnostic], package: Package, mod: Mod | None
) -> Iterator[Diagnostic]:
    bundled = mod.bundle.sources if mod and mod.bundle else {}

    @cache
    def source_of(file: str) -> Source:
        if file in bundled:
            return bundled[file]
        try:
            return Source.decode(file, package.files.read(file, RIDER_BYTES))
        except FileRefusal:
            return Source(file, "")

    for found in diagnostics:
        if not found.span.end_line:
            yield found
            continue
        source = source_of(found.file)
        # Saving a repair would make our guess at the file's code page permanent.
        edits = found.edits if source.first_guess is None else ()
        yield replace(found, excerpt=excerpt_at(source, found.span), edits=edits)


def excerpt_at(source: Source, span: Span) -> Excerpt | None:
    line = source.line(span.line)
    if not line.strip():
        return None
    start = span.column - 1
    end = span.end_column - 1 if span.end_line == span.line else len(line)
    end = min(max(end, start + 1), start + _EXCERPT_SIDE)
    before = ("..." if start > _EXCERPT_SIDE else "") + line[max(0, start - _EXCERPT_SIDE) : start]
    after = line[end : end + _EXCERPT_SIDE] + ("..." if len(line) > end + _EXCERPT_SIDE else "")
    return Excerpt(before, line[start:end], after)
