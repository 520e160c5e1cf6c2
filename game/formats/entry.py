"""The Lua entry file. Real Lua judges its syntax; nothing in it is run."""

import re
from collections import deque
from functools import cache
from typing import Any

from ...base.hints import quote
from ...base.source import Edit, Source, Span
from ..codes.entry import LUA_SYNTAX
from ..problems import Problem

_ERROR = re.compile(r"source:(\d+): (.*)", re.DOTALL)
_NEAR = re.compile(r" near '(.*)'$", re.DOTALL)
_TOKEN = re.compile(
    r"(?:--)?\[(=*)\[.*?(?:\]\1\]|\Z)|--[^\r\n]*"
    r"""|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|\w+|\.+|\S""",
    re.DOTALL,
)
_GENERAL_HELP = "correct the Lua 5.4 syntax at or just before this place"
_HABITS = {
    r"!=": "Lua writes `~=` for not equal",
    r"[-+*/]=|\+\+": "Lua has no `+=` or `++`: write `x = x + 1`",
    r"&&|\|\|": "Lua writes `and` and `or`",
    r"^\s*(//|/\*)": "a Lua comment starts with `--`",
    r"[“”‘’]": "use straight quotes, not curly ones",
    r"\xa0": "this line has a no-break space: retype its spaces",
}


@cache
def _compiler() -> Any:
    from lupa import lua54

    runtime: Any = lua54.LuaRuntime  # its type stub lacks these options
    lua = runtime(encoding=None, register_eval=False, register_builtins=False)
    return lua.eval(b"function(text) return (select(2, load(text, '=source', 't'))) end")


def is_expression(source: Source) -> bool:
    """The game first tries an entry with `return` in front, so a bare table runs."""
    return _compiler()(f"return {source.text}".encode()) is None


def syntax_problem(source: Source) -> Problem | None:
    text = source.text
    if text.startswith("\x1b"):
        message = "the entry is compiled Lua, and the game loads only source text"
        return Problem(LUA_SYNTAX, Span(source.file), message, "ship the source")
    if text.startswith("#!"):
        span = source.span(0, len(source.line(1)))
        message = "the game does not skip a first line that starts with `#!`"
        comment_out = Edit(source.span(0, 0), "--")
        return Problem(LUA_SYNTAX, span, message, "remove the line", (comment_out,))
    error = _compiler()(text.encode())
    if error is None:
        return None
    message = error.decode(errors="replace")
    if message.startswith("C stack overflow"):
        message = "blocks or expressions are nested deeper than Lua can compile"
        return Problem(LUA_SYNTAX, Span(source.file), message, "move inner parts into functions")
    line = 1
    if found := _ERROR.match(message):
        line, message = int(found[1]), found[2]
    written = source.line(line)
    habits = (help for pattern, help in _HABITS.items() if re.search(pattern, written))
    span = _place(source, line, error, message)
    help = next(habits, None) or _GENERAL_HELP + _code_before(source, span)
    return Problem(LUA_SYNTAX, span, message[:300], help)


def _code_before(source: Source, span: Span) -> str:
    """A hint at the code before the error, since Lua's line may be far below the real mistake."""
    tokens = _TOKEN.finditer(source.text, 0, source.offset(span.line, span.column))
    last = deque((token for token in tokens if not token.group().startswith("--")), maxlen=1)
    if not last or (line := source.span(*last[0].span()).end_line) == span.line:
        return ""
    return f"; the code before it ends with {quote(last[0].group())} on line {line}"


def _place(source: Source, line: int, error: bytes, message: str) -> Span:
    """The error's span. Lua gives no column, so find the shortest prefix with the same error."""
    start = source.offset(line, 1)
    written = source.line(line)
    near = _NEAR.search(message)
    if not near:
        end = start + len(written)
        return source.span(end if message.endswith("<eof>") else start, end)
    low, high = start, start + len(written)
    while low < high:
        middle = (low + high) // 2
        if _compiler()(source.text[:middle].encode()) == error:
            high = middle
        else:
            low = middle + 1
    length = len(near[1]) if source.text.endswith(near[1], start, low) else 1
    return source.span(max(start, low - length), low)
