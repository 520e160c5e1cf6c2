"""The registry of the codes that `check`, `sim` and the vehicle trials report.

A rule that only one validator finds is declared beside it. The codes of the file readers, the
simulator and the trials are in this folder, so that listing them imports none of those.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from inspect import cleandoc
from typing import NamedTuple, Self

from ...base.source import Edit, Span


class Severity(StrEnum):
    """How serious a finding is."""

    ERROR = "error"
    """The game would refuse it, or stop the mod when that line runs."""
    WARNING = "warning"
    """It loads, but is probably wrong."""
    NOTE = "note"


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
    call: Span | None = field(default=None, compare=False)
    """For an argument whose value is written elsewhere, the call that it is passed to."""

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column


class Code(str):
    """A kind of finding. Like a member of a `StrEnum`, it equals its name.

    `doc` is Markdown whose first paragraph is a one-line summary.
    """

    severity: Severity
    group: "Group"
    doc: str

    @classmethod
    def declare(cls, name: str, severity: Severity, group: "Group", doc: str) -> Self:
        if name in CODES:
            raise ValueError(f"two codes are called {name}")
        code = CODES[name] = cls(name)
        code.severity, code.group, code.doc = severity, group, cleandoc(doc)
        return code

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
        """A finding of this kind, with the declared severity unless another is given."""
        return Diagnostic(str(self), severity or self.severity, span, message, help, tuple(edits))


class Group(StrEnum):
    """The sections of the reference, in order. Its methods declare a code in that section."""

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
    RELEASE = "Packing and installing"
    SIM = "Running a mod"
    PHYSICS = "Running physics"
    DRIVING = "Running vehicles"
    MULTIPLAYER = "Running multiplayer"
    TRIALS = "Vehicle trials"
    TESTS = "A mod's tests"

    def error(self, name: str, doc: str) -> Code:
        return Code.declare(name, Severity.ERROR, self, doc)

    def warning(self, name: str, doc: str) -> Code:
        return Code.declare(name, Severity.WARNING, self, doc)

    def note(self, name: str, doc: str) -> Code:
        return Code.declare(name, Severity.NOTE, self, doc)


CODES: dict[str, Code] = {}
"""The codes of the modules imported so far. `validators.catalog.all_codes` gives every one."""
