"""Filling `@@name@@` in a template file, so that the value stays text in that file's language."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

_PLACEHOLDER = re.compile(r"@@([a-z_]+)@@")


def _inside_json_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _inside_yaml_string(text: str) -> str:
    """Text escaped for a double-quoted YAML string, which needs more escapes than JSON."""
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in _inside_json_string(text))


def _inside_lua_string(text: str) -> str:
    return re.sub(r"""[\\"'\x00-\x1f]""", lambda match: f"\\{ord(match.group()):03}", text)


def _in_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&#|~!$]", r"\\\g<0>", text)


_ESCAPES: dict[str, Callable[[str], str]] = {
    ".json": _inside_json_string,
    ".toml": _inside_json_string,
    ".yml": _inside_yaml_string,
    ".yaml": _inside_yaml_string,
    ".lua": _inside_lua_string,
    ".md": _in_markdown,
}


def fill(path: str, content: bytes, values: Mapping[str, str]) -> bytes:
    """`content` with its placeholders replaced. Outside Markdown they stand in double quotes."""
    escape = _ESCAPES.get(PurePosixPath(path).suffix)
    if escape is None:
        return content
    return _PLACEHOLDER.sub(lambda match: escape(values[match[1]]), content.decode()).encode()
