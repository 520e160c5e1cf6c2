"""Rules, and the diagnostics that they report."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from inspect import cleandoc
from typing import NamedTuple

from ..base.source import Edit, Span
from ..game.problems import Problem


class Severity(StrEnum):
    ERROR = "error"
    """The game would refuse it, or stop the mod when that line runs."""
    WARNING = "warning"
    """It loads, but is probably wrong."""
    NOTE = "note"


class Group(StrEnum):
    """The sections of the rule reference, in order."""

    PACKAGE = "Packages"
    FILES = "Files"
    JSON = "JSON"
    MANIFEST = "mod.json"
    ENTRY = "The entry file"
    LUA = "Lua"
    VEHICLE = "Vehicles"
    MODEL = "Models"
    RIDER = "Rider clips"
    MEDIA = "Sounds and textures"


class Excerpt(NamedTuple):
    """A source line, cut to fit a terminal, in three parts."""

    before: str
    marked: str
    after: str


@dataclass(frozen=True)
class Diagnostic:
    """One finding. `edits` are its safe repair, if it has one; `excerpt` is its source line."""

    code: str
    severity: Severity
    span: Span
    message: str
    help: str
    edits: tuple[Edit, ...] = field(default=(), compare=False)
    excerpt: Excerpt | None = field(default=None, compare=False, repr=False)

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column


@dataclass(frozen=True)
class Rule:
    """`doc` is Markdown whose first paragraph is a one-line summary."""

    code: str
    severity: Severity
    group: Group
    doc: str

    @property
    def summary(self) -> str:
        return " ".join(self.doc.partition("\n\n")[0].split())

    def at(
        self,
        span: Span,
        message: str,
        help: str,
        edits: Iterable[Edit] = (),
        severity: Severity | None = None,
    ) -> Diagnostic:
        return Diagnostic(self.code, severity or self.severity, span, message, help, tuple(edits))


RULES: dict[str, Rule] = {}
"""The rules of the modules imported so far. `catalog.all_rules` gives every one."""


def rule(code: str, severity: Severity, group: Group, doc: str) -> Rule:
    if code in RULES:
        raise ValueError(f"two rules are called {code}")
    RULES[code] = Rule(code, severity, group, cleandoc(doc))
    return RULES[code]


def diagnose(problems: Iterable[Problem]) -> list[Diagnostic]:
    """A reader's problems as diagnostics: an error exactly where `sim` refuses the file."""
    return [
        Diagnostic(
            problem.code,
            Severity.ERROR if problem.refused else Severity.WARNING,
            problem.span,
            problem.message,
            problem.help,
            problem.edits,
        )
        for problem in problems
    ]


def as_warnings(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """For a file that the game may never open, or whose failure does not stop the mod."""
    return [
        replace(found, severity=Severity.WARNING) if found.severity == Severity.ERROR else found
        for found in diagnostics
    ]
