"""JSON written as a Lua table, in which no string can become code."""

import json
import math
import re

from .problems import BadSource, BundleProblem

MAX_DEPTH = 64  # Lua refuses to compile much deeper tables
_WIDTH = 100
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_ESCAPED = re.compile('["\\\\\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]')
_KEYWORDS = re.compile(
    "and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return"
    "|then|true|until|while"
)


def lua_string(text: str) -> str:
    def escape(match: re.Match[str]) -> str:
        character = match.group()
        return f"\\{character}" if character in '"\\' else f"\\u{{{ord(character):X}}}"

    return f'"{_ESCAPED.sub(escape, text)}"'


def _key(name: str) -> str:
    is_plain = _NAME.fullmatch(name) and not _KEYWORDS.fullmatch(name)
    return name if is_plain else f"[{lua_string(name)}]"


def lua_value(value: object, depth: int = 0) -> str:
    """Raises `ValueError` for what Lua source cannot hold."""
    if depth > MAX_DEPTH:
        raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep")
    match value:
        case None:
            return "nil"
        case bool():
            return str(value).lower()
        case str():
            return lua_string(value)
        case float() if not math.isfinite(value):
            raise ValueError("it holds a number that is not finite")
        case dict():
            items = [f"{_key(key)} = {lua_value(item, depth + 1)}" for key, item in value.items()]
        case list() | tuple():
            items = [lua_value(item, depth + 1) for item in value]
        case _:
            return repr(value)
    indent = "  " * depth
    one_line = f"{{ {', '.join(items)} }}" if items else "{}"
    if "\n" not in one_line and len(indent + one_line) <= _WIDTH:
        return one_line
    return "{\n" + "".join(f"{indent}  {item},\n" for item in items) + indent + "}"


def json_as_lua(file: str, text: str) -> str:
    """The source of a module that returns the file's data. Raises `BadSource`."""
    line = column = 1
    try:
        source = f"return {lua_value(json.loads(text))}\n"
        source.encode()
    except json.JSONDecodeError as error:
        line, column, reason = error.lineno, error.colno, error.msg
    except UnicodeEncodeError:
        reason = "a string holds half of a surrogate pair"
    except RecursionError:
        reason = f"it is nested more than {MAX_DEPTH} levels deep"
    except ValueError as error:
        reason = str(error)
    else:
        return source
    message = f"this JSON cannot be embedded: {reason}"
    cure = "correct the file; JSON allows no comments and no trailing commas"
    raise BadSource(BundleProblem("require-unreadable", file, line, column, message, cure))
