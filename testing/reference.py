"""The editor's annotations and the reference page of the test API, both made from `Game`."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from .game.api import SECTIONS, Game, ScriptedPlayer
from .game.calls import methods_of, signature_of, usage
from .game.fields import VEHICLE_FIELDS
from .lua.polled import LONG_LIST, READINGS_BEFORE_SHARING

_SIMPLE_TYPES = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    Any: "any",
    NoneType: "nil",
    Game: "skatemod.Game",
    ScriptedPlayer: "skatemod.ScriptedPlayer",
}
_BODY = "fun(game: skatemod.Game)"
_GLOBALS = {
    "describe context insulate expose": ("Groups tests.", {"name": "string", "body": "fun()"}),
    "it test spec": ("A test, which gets a fresh game.", {"name": "string", "body?": _BODY}),
    "pending": ("A test that is skipped.", {"name?": "string", "body?": _BODY}),
    "before_each setup": ("Runs before each test of the group.", {"body": _BODY}),
    "after_each teardown": ("Runs after each test of the group.", {"body": _BODY}),
    "finally": ("Runs when this test ends, even if it fails.", {"body": _BODY}),
}
_COMPARING = {"expected": "any", "actual": "any"}
_VALUE_CHECKS = "truthy falsy true false nil boolean number string table function"
_CHECKS = {
    "equal equals": ("`actual` is `expected`.", _COMPARING),
    "same": ("They have the same contents.", _COMPARING),
    "near": ("Numbers, or tables of numbers, are close.", {**_COMPARING, "tolerance": "number"}),
    "above": ("`actual` is more than `limit`.", {"limit": "number", "actual": "any"}),
    "below": ("`actual` is less than `limit`.", {"limit": "number", "actual": "any"}),
    "matches match": ("A text, or one in a list, matches.", {"pattern": "string", "actual": "any"}),
    "error errors": ("`action` raises an error.", {"action": "function", "text?": "string"}),
    "error_matches": ("`action` raises such an error.", {"action": "function", "like": "string"}),
    "unique": ("No value is in `list` twice.", {"list": "table"}),
    _VALUE_CHECKS: ("`actual` is such a value.", {"actual": "any"}),
}
_MODIFIERS = ("is", "are", "has", "is_not", "are_not", "has_no", "does_not", "not")
_LUA_KEYWORDS = ("true", "false", "nil", "function", "not")


def _lua_type(kind: Any) -> str:
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _lua_type(inner[0])
    if origin in (Union, UnionType):
        # A reading may be nil, but a test that counts on it should not have to check first.
        return "|".join(dict.fromkeys(_lua_type(each) for each in inner if each is not NoneType))
    if origin is Literal:
        return "|".join(f'"{value}"' for value in inner)
    if origin in (list, tuple, Sequence):
        return f"{_lua_type(inner[0])}[]"
    if origin in (dict, Mapping):
        return f"table<string, {_lua_type(inner[1])}>"
    return "fun(): any" if origin is Callable else _SIMPLE_TYPES[kind]


def _function(name: str, summary: str, parameters: Mapping[str, str], returns: str = "") -> str:
    rows = [f"---{summary}", *(f"---@param {key} {kind}" for key, kind in parameters.items())]
    rows += [f"---@return {returns}"] if returns else []
    names = ", ".join(key.rstrip("?") for key in parameters)
    return "\n".join([*rows, f"function {name}({names}) end", ""])


def _method(owner: str, method: Callable[..., Any]) -> str:
    signature, parameters, options = signature_of(method), {}, []
    for each in signature.parameters.values():
        kind = _lua_type(each.annotation)
        if each.kind is each.KEYWORD_ONLY:
            options.append(f"{each.name}?: {kind}")
        elif each.kind is each.VAR_POSITIONAL:
            parameters["..."] = kind
        else:
            parameters[each.name + ("" if each.default is each.empty else "?")] = kind
    if options:
        parameters["options?"] = f"{{ {', '.join(options)} }}"
    returns = _lua_type(signature.return_annotation) if signature.return_annotation else ""
    return _function(f"{owner}:{method.__name__}", method.__doc__ or "", parameters, returns)


def _assertions() -> Iterator[str]:
    for names, (summary, parameters) in _CHECKS.items():
        yield f"---{summary}"
        fields = ", ".join(f"{key}: {kind}" for key, kind in parameters.items())
        yield f"---@alias skatemod.assert_{names.split()[0]} fun({fields}, message?: string)\n"
    yield "---@class skatemod.Assert"
    yield "---@overload fun<T>(value?: T, message?: any, ...: any): T"
    for names in _CHECKS:
        for name in names.split():
            for spelling in (name, *(f"{modifier}_{name}" for modifier in _MODIFIERS)):
                if spelling not in _LUA_KEYWORDS:
                    yield f"---@field {spelling} skatemod.assert_{names.split()[0]}"
    yield from (f"---@field {m} skatemod.Assert" for m in _MODIFIERS if m not in _LUA_KEYWORDS)
    yield "---@field message fun(text: string): skatemod.Assert"
    yield "assert = assert\n"


def lua_annotations() -> str:
    parts = ["---@meta\n-- For the files in tests/ only. Generated by skatemod; do not edit.\n"]
    for kind in (Game, ScriptedPlayer):
        parts.append(f"---@class {_SIMPLE_TYPES[kind]}\nlocal {kind.__name__} = {{}}\n")
        parts += [_method(kind.__name__, method) for method in methods_of(kind).values()]
    for names, (summary, parameters) in _GLOBALS.items():
        parts += [_function(name, summary, parameters) for name in names.split()]
    return "\n".join([*parts, *_assertions()])


def reference_page() -> str:
    rows = [
        "# The game in a test",
        "",
        "<!-- Generated by `python tools/regenerate.py`. -->",
        "",
        "These are the methods of the `game` that a [test](testing.md) gets. `[x]` is optional.",
        "`{x, y}` are options: a table at the end in Lua, keyword arguments in Python.",
        "Positions are lists of three numbers in metres, and angles are in radians. Unless it says",
        "otherwise, a method that does something runs one tick, in which the mod sees it. A",
        "reading of something that does not exist is nil.",
        "",
        "A reading is the test's to change, with one exception, which keeps polling quick. After",
        f"{READINGS_BEFORE_SHARING} readings in Lua of a list of what has happened that has "
        f"{LONG_LIST} entries or more, the list",
        "is still new each time, but its entries are the same tables.",
    ]
    for section in SECTIONS:
        rows += ["", f"## {section.__doc__}", "", "| Method | Does |", "|---|---|"]
        for name, method in vars(section).items():
            if inspect.isfunction(method) and not name.startswith("_"):
                rows.append(f"| `{usage(method)}` | {method.__doc__} |")
    rows += ["", "## A vehicle's fields", "", "| Field | API | Is |", "|---|---|---|"]
    for name, (apis, meaning) in VEHICLE_FIELDS.items():
        rows.append(f"| `{name}` | {', '.join(map(str, apis))} | {meaning} |")
    return "\n".join(rows) + "\n"
