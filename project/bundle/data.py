"""Writing JSON data as Lua. Every string is escaped, so that none can become code."""

import re

from ...base.source import Source
from ...game.problems import raise_first
from ...game.schema.jsontext import JsonNode, parse_json

_WIDTH = 100
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_ESCAPED = re.compile('["\\\\\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]')
_KEYWORDS = re.compile(
    "and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return"
    "|then|true|until|while"
)


def lua_string(text: str) -> str:
    """Return `text` as a Lua string literal."""

    def escape(match: re.Match[str]) -> str:
        character = match.group()
        return f"\\{character}" if character in '"\\' else f"\\u{{{ord(character):X}}}"

    return f'"{_ESCAPED.sub(escape, text)}"'


def _key(name: str) -> str:
    is_plain = _NAME.fullmatch(name) and not _KEYWORDS.fullmatch(name)
    return name if is_plain else f"[{lua_string(name)}]"


def lua_value(value: object, depth: int = 0) -> str:
    """Finite JSON data as a Lua expression. Null becomes nil."""
    match value:
        case None:
            return "nil"
        case bool():
            return str(value).lower()
        case str():
            return lua_string(value)
        case dict():
            items = [f"{_key(key)} = {lua_value(item, depth + 1)}" for key, item in value.items()]
        case list():
            items = [lua_value(item, depth + 1) for item in value]
        case _:
            return repr(value)
    indent = "  " * depth
    one_line = f"{{ {', '.join(items)} }}" if items else "{}"
    if "\n" not in one_line and len(indent + one_line) <= _WIDTH:
        return one_line
    return "{\n" + "".join(f"{indent}  {item},\n" for item in items) + indent + "}"


def _plain(node: JsonNode) -> object:
    if node.kind == "object":
        return {key.value: _plain(member) for key, member in node.value}
    return [_plain(item) for item in node.value] if node.kind == "array" else node.value


def json_as_lua(source: Source) -> str:
    """The text of a module that returns the file's data. Raises `FileRefusal`."""
    root, problems = parse_json(source)
    raise_first(problems)
    return f"return {lua_value(_plain(root))}\n"
