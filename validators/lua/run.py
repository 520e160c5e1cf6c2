"""Applies the Lua rules to an entry file."""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import get_args

from ...base.source import Span
from ...game.codes import Diagnostic, Group, Severity
from ..findings import AssetKind, EntryScript, LuaFindings
from .analysis import Analysis
from .other_builds import differing_builds
from .references import find_references
from .rules.calls import check_calls
from .rules.early_reads import check_early_reads
from .rules.game_data import check_fields, check_key_names, check_words
from .rules.globals import check_globals, check_libraries, check_shadowing
from .rules.integers import check_integers
from .rules.misuse import check_compared_types, check_uses
from .rules.own_names import check_own_fields, check_settings
from .rules.returned import check_returned_table
from .rules.sdk_names import check_sdk_names
from .rules.timing import check_timing
from .syntax.parser import parse

LUA_NOT_ANALYSED = Group.LUA.warning(
    "lua-not-analysed",
    """The Lua rules could not cover the whole file.

    It is a warning if their parser cannot read it at all. It is a note if values pass through so
    many tables and functions that the rules stopped following them. Rely on `skatemod sim` and
    on tests for what is left.
    """,
)
LuaRule = Callable[[Analysis], Iterable[Diagnostic]]
_CHECKS = (
    check_globals,
    check_libraries,
    check_sdk_names,
    check_uses,
    check_calls,
    check_fields,
    check_words,
    check_compared_types,
    check_key_names,
    check_settings,
    check_integers,
    check_own_fields,
    check_returned_table,
    check_timing,
    check_early_reads,
    check_shadowing,
)
# Lua allows 200 levels of nesting, and each takes several Python calls to read.
_RECURSION_LIMIT = 5000


@contextmanager
def _room_to_work() -> Iterator[None]:
    """A deeper stack, and no garbage collection, which would rescan the growing tree."""
    limit, collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if collecting:
            gc.enable()


@_room_to_work()
def check_lua(script: EntryScript, more: Sequence[LuaRule] = ()) -> LuaFindings:
    chunk = parse(script.source.text.encode())
    whole_file, help = Span(script.source.file), "test it with `skatemod sim`"
    if chunk is None:
        skipped = LUA_NOT_ANALYSED.at(whole_file, "the Lua rules could not read this file", help)
        return LuaFindings([skipped], [], frozenset(get_args(AssetKind)))
    analysis = Analysis(script, chunk)
    checks = (*_CHECKS, *more)
    diagnostics = list(dict.fromkeys(found for check in checks for found in check(analysis)))
    if analysis.is_incomplete:
        message = "the Lua rules did not follow every value in this file"
        diagnostics.append(LUA_NOT_ANALYSED.at(whole_file, message, help, severity=Severity.NOTE))
    return LuaFindings(
        diagnostics, *find_references(analysis), differing_builds(analysis, diagnostics)
    )
