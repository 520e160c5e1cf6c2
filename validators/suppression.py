"""Applies the author's suppressions to what `check` found."""

from collections.abc import Iterator

from ..base.hints import did_you_mean, quote
from ..game.codes import CODES, Diagnostic, Group, Severity
from ..game.codes.files import FILE_MISSING
from ..game.codes.models import MODEL_COLLIDER, MODEL_NODE_MISSING
from ..project.suppression import Suppressions
from .catalog import all_codes

_FILE_RULES_ON_A_LINE = (FILE_MISSING, MODEL_NODE_MISSING, MODEL_COLLIDER)

UNKNOWN_RULE = Group.PACKAGE.warning(
    "unknown-rule",
    """A suppression names no rule, or one that does not exist.

    It silences nothing. Write `-- skatemod: ignore[code]` with the code that `check` printed.
    """,
)


def suppress(
    diagnostics: list[Diagnostic], suppressions: Suppressions
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """The diagnostics that remain, and those that were silenced."""
    remaining, silenced = [], []
    for found in (*diagnostics, *_unknown(suppressions)):
        covered = suppressions.cover(found.code, found.file, found.line)
        (silenced if covered and _may_be_silenced(found) else remaining).append(found)
    return remaining, silenced


def _may_be_silenced(found: Diagnostic) -> bool:
    """An error can be silenced only on a line of Lua, since that line may never run."""
    if found.severity != Severity.ERROR:
        return True
    on_a_line = CODES[found.code].group == Group.LUA or found.code in _FILE_RULES_ON_A_LINE
    return on_a_line and found.file.endswith(".lua")


def _is_silenceable(name: str) -> bool:
    """Whether a code of that name is imported, and is not the reason for a failed trial."""
    code = CODES.get(name)
    return code is not None and (code.group, code.severity) != (Group.TRIALS, Severity.ERROR)


def _unknown(suppressions: Suppressions) -> Iterator[Diagnostic]:
    if all(map(_is_silenceable, suppressions.by_code)):
        return
    known = list(filter(_is_silenceable, all_codes()))
    for name in sorted(suppressions.by_code.keys() - known):
        message = f"there is no rule called {quote(name)}" if name else "this names no rule"
        help = did_you_mean(name, known, "put the rule's code in brackets: ignore[code]")
        for each in suppressions.by_code[name]:
            yield UNKNOWN_RULE.at(each.written_at, message, help)
