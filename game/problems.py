"""What a reader finds wrong. `check` shows every problem; `sim` stops at the first refusal."""

from collections.abc import Iterable
from typing import NamedTuple

from ..base.source import Edit, Source, Span
from .codes import Code, Severity
from .codes.files import FILE_ENCODING
from .errors import Refusal


class Problem(NamedTuple):
    """A fault in a file. `game_text` is what the game says, where that is known.

    Unless it is `fatal`, the game goes on in this case, even if the code is an error.
    """

    code: Code
    span: Span
    message: str
    help: str
    edits: tuple[Edit, ...] = ()
    fatal: bool = True
    game_text: str = ""

    @property
    def severity(self) -> Severity:
        tolerated = self.code.severity == Severity.ERROR and not self.fatal
        return Severity.WARNING if tolerated else self.code.severity

    @property
    def refused(self) -> bool:
        return self.severity == Severity.ERROR


class FileRefusal(Refusal):
    """A refusal that knows its place and its rule."""

    def __init__(self, problem: Problem) -> None:
        placed = f"{problem.span}: {problem.message}"
        if problem.game_text:
            super().__init__(problem.game_text, f"{placed}; {problem.help}")
        else:
            super().__init__(placed, problem.help)
        self.problem = problem

    def __reduce__(self) -> tuple[type, tuple[Problem]]:
        return FileRefusal, (self.problem,)


def first_refusal(problems: Iterable[Problem]) -> FileRefusal | None:
    return next((FileRefusal(problem) for problem in problems if problem.refused), None)


def raise_first(problems: Iterable[Problem]) -> None:
    if refusal := first_refusal(problems):
        raise refusal


def encoding_problems(source: Source) -> list[Problem]:
    """A problem if the file is not plain UTF-8, the only encoding that the game reads."""
    if source.saved_as is None:
        return []
    at = source.first_guess or 0
    # Any edit makes `--fix` save the file as plain UTF-8.
    resave = (Edit(source.span(0, 0), ""),) if source.first_guess is None else ()
    return [
        Problem(
            FILE_ENCODING,
            source.span(at, at + 1),
            f"the file is saved as {source.saved_as}; the game reads only plain UTF-8",
            'save it as "UTF-8", without a BOM',
            resave,
        )
    ]
