"""Silencing a rule for a line, a file or the project."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..base.hints import did_you_mean, quote
from ..base.source import Source, Span
from ..project.config import CONFIG_FILE, Config
from ..project.shipping import Pattern
from .catalog import all_rules
from .rules import RULES, Diagnostic, Group, Severity, rule

_COMMENT = re.compile(r"--[ \t]*skatemod:[ \t]*ignore(-file)?[ \t]*(?:\[([^\]\r\n]*)\])?")
_FILE_AND_LINE = re.compile(r"(.*?)(?::([0-9]{1,9}))?", re.DOTALL)
_MAX_COMMENT_LINES = 30
_FILE_RULES_ON_A_LINE = ("file-missing", "model-node-missing", "model-collider")

UNKNOWN_RULE = rule(
    "unknown-rule",
    Severity.WARNING,
    Group.PACKAGE,
    """A suppression names no rule, or one that does not exist.

    It silences nothing. Write `-- skatemod: ignore[code]` with the code that `check` printed.
    """,
)


class Suppression(NamedTuple):
    """`files` None stands for the project, and `line` None for a whole file."""

    code: str
    written_at: Span
    files: Pattern | str | None = None
    line: int | None = None

    def covers(self, found: Diagnostic) -> bool:
        if isinstance(self.files, Pattern):
            in_file = self.files.matches(found.file)
        else:
            in_file = self.files in (None, found.file)
        return in_file and self.line in (None, found.line)


def suppress(
    diagnostics: list[Diagnostic], config: Config, lua_sources: Iterable[Source]
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """The diagnostics that remain, and those that were silenced."""
    by_code: dict[str, list[Suppression]] = {}
    for suppression in (*_configured(config), *(s for lua in lua_sources for s in _comments(lua))):
        by_code.setdefault(suppression.code, []).append(suppression)
    remaining, silenced = [], []
    for found in (*diagnostics, *_unknown(by_code)):
        covered = any(suppression.covers(found) for suppression in by_code.get(found.code, ()))
        (silenced if covered and _may_be_silenced(found) else remaining).append(found)
    return remaining, silenced


def _may_be_silenced(found: Diagnostic) -> bool:
    """A line of Lua may never run, but a file that the game refuses is refused for certain."""
    if found.severity != Severity.ERROR:
        return True
    return found.code in RULES and found.file.endswith(".lua") and _depends_on_running(found.code)


def _depends_on_running(code: str) -> bool:
    return RULES[code].group == Group.LUA or code in _FILE_RULES_ON_A_LINE


def _configured(config: Config) -> Iterator[Suppression]:
    at = Span(CONFIG_FILE)
    yield from (Suppression(code, at) for code in config.ignore)
    for key, codes in config.ignore_in.items():
        found = _FILE_AND_LINE.fullmatch(key)
        files, line = found.groups() if found else (key, None)
        pattern = Pattern(files)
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


def _unknown(by_code: dict[str, list[Suppression]]) -> Iterator[Diagnostic]:
    if by_code.keys() <= RULES.keys():
        return
    codes = [rule.code for rule in all_rules()]
    for code in sorted(by_code.keys() - codes):
        message = f"there is no rule called {quote(code)}" if code else "this names no rule"
        help = did_you_mean(code, codes, "put the rule's code in brackets: ignore[code]")
        yield from (UNKNOWN_RULE.at(found.written_at, message, help) for found in by_code[code])
