"""What the validators pass to each other, and how a reader's problem becomes a diagnostic."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ..base.source import Source, Span
from ..game.builds import Build
from ..game.codes import Diagnostic, Severity
from ..game.codes.files import FILE_CASE, FILE_MISSING, FILE_NOT_SHIPPED, INVALID_PATH
from ..game.codes.package import LINK_IN_PACKAGE
from ..game.formats.manifest import Setting
from ..game.package.files import PackageFiles
from ..game.problems import FileRefusal, Problem

_ABOUT_THE_PATH = (FILE_MISSING, FILE_CASE, FILE_NOT_SHIPPED, INVALID_PATH, LINK_IN_PACKAGE)

AssetKind = Literal["vehicle", "animation", "text", "playlist", "wav", "png", "glb", "collider"]
"""A "glb" is drawn; a "collider" is a GLB that is read for its geometry or its names."""


class EntryScript(NamedTuple):
    """An entry file that compiles. `settings` is None if mod.json is too broken to tell them."""

    source: Source
    build: Build
    settings: Mapping[str, Setting] | None
    files: PackageFiles


class ColliderShape(NamedTuple):
    """What is read from a model: the shape "mesh" or "model", or its "objects" by name."""

    type: str
    object: str
    scale: tuple[float, float, float] | None = (1, 1, 1)
    """None where the Lua computes it."""


class FileReference(NamedTuple):
    """A file that the Lua names at `span`, and the nodes that it names in it.

    The game ignores one of `nodes` that is missing, and refuses one of `required_nodes`.
    """

    kind: AssetKind
    path: str
    span: Span
    nodes: tuple[tuple[str, Span], ...] = ()
    required_nodes: tuple[tuple[str, Span], ...] = ()
    shape: ColliderShape | None = None
    """For a collider, if its type and object are known."""


@dataclass
class LuaFindings:
    """What the Lua rules found. `computed` are the kinds of file with a non-constant path."""

    diagnostics: list[Diagnostic] = field(default_factory=list)
    references: list[FileReference] = field(default_factory=list)
    computed: frozenset[AssetKind] = frozenset()
    differs_on: frozenset[Build] = frozenset()
    """The other builds on which the rules may find other errors."""


def diagnose(problems: Iterable[Problem]) -> list[Diagnostic]:
    """A reader's problems as diagnostics: an error exactly where `sim` refuses the file."""
    return [p.code.at(p.span, p.message, p.help, p.edits, p.severity) for p in problems]


def as_warnings(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Lower errors to warnings, for a file that may go unused or cannot stop the mod."""
    return [
        replace(found, severity=Severity.WARNING) if found.severity == Severity.ERROR else found
        for found in diagnostics
    ]


def refused_at(refusal: FileRefusal, named_at: Span) -> Diagnostic:
    """The diagnostic of a failed read. A fault of the path is shown where the path is written."""
    problem = refusal.problem
    if problem.code in _ABOUT_THE_PATH:
        problem = problem._replace(span=named_at)
    return diagnose([problem])[0]
