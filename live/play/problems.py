"""The findings and errors that a page shows over its picture."""

from msgspec import Struct

from ...base.errors import SkatemodError
from ...game.codes import Diagnostic, Severity
from ...game.errors import Refusal
from ...reports.html.lists import error_row, lines
from ...sim.core.journal import Entry


class PageProblem(Struct):
    """A problem as plain text."""

    title: str
    detail: str = ""
    tone: str = "bad"
    """`bad` or `warn`."""
    is_stop: bool = False
    """A mod stopped while it ran, so there is a test to save."""

    @classmethod
    def of_diagnostic(cls, found: Diagnostic, folder: str) -> "PageProblem":
        place = folder + found.file + (f":{found.line}" if found.line else "")
        tone = "bad" if found.severity == Severity.ERROR else "warn"
        return cls(lines(found.message), lines(f"{place} [{found.code}]\nhelp: {found.help}"), tone)

    @classmethod
    def of_stop(cls, error: Entry) -> "PageProblem":
        row = error_row(error)
        return cls(lines(row.title), lines(row.detail), is_stop=True)

    @classmethod
    def of_exception(cls, error: Exception) -> "PageProblem":
        if not isinstance(error, Refusal | SkatemodError):
            return cls(lines(str(error)))
        title = error.text if isinstance(error, Refusal) else error.message
        return cls(lines(title), lines(f"help: {error.help}") if error.help else "")
