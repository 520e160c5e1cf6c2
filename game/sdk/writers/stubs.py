"""The SDK as annotations for lua-language-server."""

from collections.abc import Iterator

from ...builds import Build
from ..catalog import Sdk, sdk_for
from ..inputs import KEY_NAMES
from ..model import SdkFunction
from ..names import VALUES
from ..spec.base import Spec
from ..spec.choices import Dependent, Either
from ..spec.lists import CheckedMap, ListOf, MapOf, Vector
from ..spec.scalars import Boolean, Choice, Integer, LuaFunction, Number, Text
from ..spec.tables import Field, Table, Tagged
from .outline import RAW_COMMAND, default_text, named_tables, public_specs, written

_SIMPLE_TYPES = {Number: "number", Integer: "integer", Boolean: "boolean", LuaFunction: "fun()"}
_TEXT_TYPES = {"keyboard": "sdk.KeyName", "peer": "string|integer"}


def lua_stubs(build: Build) -> str:
    sdk = sdk_for(build)
    blocks = [
        ["---@meta", f"-- The SDK of the {build.name} game build. Written by skatemod."],
        [f"---@alias sdk.KeyName string|{_words(sorted(KEY_NAMES))}"],
        *map(_table, named_tables(public_specs(sdk)).values()),
        _callbacks(sdk),
        *_namespaces(sdk),
        *map(_function, sdk.functions.values()),
    ]
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _words(words: tuple[str, ...] | list[str]) -> str:
    return "|".join(f'"{word}"' for word in words)


def _type(described: Spec) -> str:
    spec = described.plain
    if isinstance(spec, Table | Tagged):
        return f"sdk.{spec.name}"
    if isinstance(spec, Vector | ListOf):
        item = _type(spec.item)
        return f"({item})[]" if "|" in item else f"{item}[]"
    if isinstance(spec, Either | Dependent):
        return "|".join(dict.fromkeys(map(_type, spec.parts)))
    if isinstance(spec, MapOf | CheckedMap):
        return f"table<string, {_type(spec.item)}>"
    if isinstance(spec, Choice):
        return _words(spec.words)
    if isinstance(spec, Text):
        return _TEXT_TYPES.get(spec.role, "string")
    return _SIMPLE_TYPES.get(type(spec), "any")


def _annotation(tag: str, field: Field, name: str = "", optional: bool = False) -> str:
    spec, notes = written(field), [field.doc]
    if any(character.isdigit() for character in spec.expected):
        notes.append(f"{spec.expected[0].upper()}{spec.expected[1:]}.")
    if default := default_text(field):
        notes.append(f"Default: `{default}`.")
    mark = "?" if optional or field.optional else ""
    return f"---@{tag} {name or field.name}{mark} {_type(spec)} # {' '.join(notes)}"


def _table(table: Table | Tagged) -> Iterator[str]:
    yield f"---@class sdk.{table.name}"
    if isinstance(table, Table):
        fields = table.fields
        yield from (_annotation("field", field) for field in fields.values())
        aliases = {s: f for f in fields.values() for s in f.sources if s not in fields}
        yield from (_annotation("field", field, name) for name, field in aliases.items())
        return
    # The server checks a union of classes poorly, so the variants share one class.
    yield _annotation("field", table.tag)
    if table.name == RAW_COMMAND:
        yield "---@field [string] any"
    else:
        merged = {f.name: f for variant in table.variants.values() for f in variant.fields.values()}
        yield from (_annotation("field", field, optional=True) for field in merged.values())


def _callbacks(sdk: Sdk) -> Iterator[str]:
    yield "--- What the entry file returns."
    yield "---@class sdk.Callbacks"
    for callback in sdk.callbacks.values():
        argument = f"event: {_type(callback.argument)}" if callback.argument else ""
        yield f"---@field {callback.name}? fun({argument}) # {callback.doc}"


def _namespaces(sdk: Sdk) -> Iterator[list[str]]:
    values = {name: f"integer # {value} in this build." for name, value in sdk.constants.items()}
    values |= {name: f"{value.lua_type} # {value.doc}" for name, value in VALUES.items()}
    for space in sorted({name.rpartition(".")[0] for name in (*sdk.functions, *values)}):
        members = [
            f"---@field {name.rpartition('.')[2]} {annotation}"
            for name, annotation in values.items()
            if name.rpartition(".")[0] == space
        ]
        name = f"sdk.{space}" if space else "sdk"
        yield [f"---@class {name}", *members, f"{name} = {{}}"]


def _function(function: SdkFunction) -> Iterator[str]:
    yield f"--- {function.doc}"
    yield from (_annotation("param", param) for param in function.params)
    if function.returns:
        yield f"---@return {_type(function.returns)}{'?' if function.may_be_nil else ''}"
    yield f"function sdk.{function.name}({', '.join(p.name for p in function.params)}) end"
