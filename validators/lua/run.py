"""Applies the Lua rules to an entry file."""

import sys
from typing import get_args

from ...game.formats.source import Span
from ..rules import Group, Severity, rule
from ..script import AssetKind, LuaFindings, Script
from .analysis import Analysis
from .references import find_references
from .rules.calls import check_calls
from .rules.game_data import check_fields, check_key_names, check_words
from .rules.globals import check_globals, check_libraries
from .rules.returned import check_returned_table
from .rules.sdk_names import check_sdk_names
from .rules.settings import check_settings
from .rules.timing import check_timing
from .syntax.parser import parse

LUA_NOT_ANALYSED = rule(
    "lua-not-analysed",
    Severity.WARNING,
    Group.LUA,
    """The file is valid Lua, but the parser behind the Lua rules cannot read it.

    None of those rules has run, so rely on `skatemod sim`.
    """,
)
_CHECKS = (
    check_globals,
    check_libraries,
    check_sdk_names,
    check_calls,
    check_fields,
    check_words,
    check_key_names,
    check_settings,
    check_returned_table,
    check_timing,
)
# Lua allows 200 levels of nesting, and each takes several Python calls to read.
_RECURSION_LIMIT = 5000


def check_lua(script: Script) -> LuaFindings:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    chunk = parse(script.source.text.encode())
    if chunk is None:
        message, help = "the Lua rules could not read this file", "test it with `skatemod sim`"
        skipped = LUA_NOT_ANALYSED.at(Span(script.source.file), message, help)
        return LuaFindings([skipped], [], frozenset(get_args(AssetKind)))
    analysis = Analysis(script, chunk)
    diagnostics = dict.fromkeys(found for check in _CHECKS for found in check(analysis))
    return LuaFindings(list(diagnostics), *find_references(analysis))
