"""JSON objects with fixed fields, described by dataclasses whose fields say `described(...)`."""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple

from ...base.hints import closest, listing, propose, quote
from ..builds import BUILDS, Build
from ..codes.json_text import DUPLICATE_FIELD, LIST_FOR_OBJECT, MISSING_FIELD, UNKNOWN_FIELD
from ..numbers import f32
from .document import Document, JsonShape, Place, Schema, name_of
from .jsontext import JsonNode
from .shapes import Entries, Items

REQUIRED: Any = dataclasses.MISSING


class JsonField(NamedTuple):
    shape: JsonShape
    doc: str
    default: Any
    feature: str | None

    def known_to(self, build: Build) -> bool:
        return self.feature is None or build.has(self.feature)

    def default_for(self, build: Build) -> Any:
        return self.default(build) if callable(self.default) else self.default


def described(
    shape: JsonShape,
    doc: str,
    default: Any | Callable[[Build], Any] = REQUIRED,
    feature: str | None = None,
) -> Any:
    """A dataclass field and its JSON form. `feature` is the family that adds it.

    Declare fields in the game's order: it also reads a list as the fields in that order.
    """
    field = JsonField(shape, doc, default, feature)
    metadata = {"json": field}
    if default is REQUIRED:
        return dataclasses.field(metadata=metadata)
    value = _rounded(field.default_for(next(iter(BUILDS.values()))))
    if isinstance(value, dict):
        return dataclasses.field(default_factory=dict, metadata=metadata)
    return dataclasses.field(default=value, metadata=metadata)


class JsonRecord(JsonShape):
    expected = "an object"

    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.fields: dict[str, JsonField] = {
            field.name: field.metadata["json"] for field in dataclasses.fields(cls)
        }

    def known(self, build: Build) -> dict[str, JsonField]:
        return {name: field for name, field in self.fields.items() if field.known_to(build)}

    def read(self, node: JsonNode, place: Place, document: Document) -> Any:
        if node.kind == "object":
            values, misspelt = self._read_members(node, place, document)
        elif node.kind == "array" and self._fits_in_order(node, document.build):
            values, misspelt = self._read_in_order(node, place, document), set()
        else:
            return self.wrong_type(node, place, document)
        for name, field in self.fields.items():
            if name in values:
                continue
            required = field.default is REQUIRED
            values[name] = (
                field.shape.blank() if required else _rounded(field.default_for(document.build))
            )
            if required or name in misspelt or not node.closed:
                document.mark_invalid((*place, name))
            if required and node.closed and name not in misspelt:
                message = f"{name_of(place)} lacks the field `{name}`"
                help = f"add it. {field.doc}"
                document.report(MISSING_FIELD, document.span(*place, name), message, help)
        return self.cls(**values)

    def _read_members(
        self, node: JsonNode, place: Place, document: Document
    ) -> tuple[dict[str, Any], set[str]]:
        known = self.known(document.build)
        absent = [name for name in known if name not in set(node.names())]
        values: dict[str, Any] = {}
        misspelt = set()
        for key, value in node.value:
            name, span = key.value, document.span_of(key)
            if name in values:
                message = f"{name_of((*place, name))} is given twice"
                document.report(DUPLICATE_FIELD, span, message, "keep one of them")
            elif name in known:
                values[name] = document.read(known[name].shape, value, (*place, name), key)
            elif name in self.fields:
                first = next(b for b in BUILDS.values() if self.fields[name].known_to(b))
                message = f"the {document.build.name} build does not know the field `{name}`"
                help = f"remove it, or target a build that has it, such as --game {first.name}"
                document.report(UNKNOWN_FIELD, span, message, help)
            else:
                meant = closest(name, absent) if len(document.problems) < 200 else None
                help = f"remove it: the game allows only {listing(known, 40)}"
                fix = None
                if meant:
                    misspelt.add(meant)
                    help = propose(meant)
                    fix = f'"{meant}"' if _letters(name) == _letters(meant) else None
                inside = f" in {name_of(place)}" if place else ""
                document.report(
                    UNKNOWN_FIELD, span, f"unknown field {quote(name)}{inside}", help, fix
                )
        return values, misspelt

    def _fits_in_order(self, node: JsonNode, build: Build) -> bool:
        fields = list(self.known(build).values())
        left_out = fields[len(node.value) :]
        return len(node.value) <= len(fields) and all(f.default is not REQUIRED for f in left_out)

    def _read_in_order(self, node: JsonNode, place: Place, document: Document) -> dict[str, Any]:
        message = f"{name_of(place)} is a list, which the game reads as its fields in a fixed order"
        help = "write an object with named fields: the order can change between builds"
        document.report(LIST_FOR_OBJECT, document.span_of(node), message, help)
        fields = self.known(document.build).items()
        return {
            name: document.read(field.shape, item, (*place, name))
            for (name, field), item in zip(fields, node.value, strict=False)
        }

    def schema(self, build: Build) -> Schema:
        properties = {}
        for name, field in self.known(build).items():
            properties[name] = {"description": field.doc, **field.shape.schema(build)}
            default = field.default_for(build)
            if isinstance(default, bool | int | float | str | tuple) and default not in ("", ()):
                properties[name]["default"] = (
                    list(default) if isinstance(default, tuple) else default
                )
        required = [name for name in properties if self.fields[name].default is REQUIRED]
        return {
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": False,
        }

    def blank(self) -> Any:
        required = {name: f for name, f in self.fields.items() if f.default is REQUIRED}
        return self.cls(**{name: field.shape.blank() for name, field in required.items()})


def features_used(shape: JsonShape, node: JsonNode) -> set[str]:
    """The families that a build needs in order to know every field under `node`."""
    if not isinstance(shape, JsonRecord) or node.kind != "object":
        return set()
    features = set()
    for key, value in node.value:
        if field := shape.fields.get(key.value):
            features |= features_used(field.shape, value)
            features |= {field.feature} if field.feature else set()
    return features


def shape_at(shape: JsonShape, dotted: str) -> JsonShape:
    """The shape of a field such as "wheels.radius"; for a list, that of its items."""
    for name in dotted.split("."):
        if not isinstance(shape, JsonRecord):
            raise KeyError(dotted)
        shape = shape.fields[name].shape
        shape = getattr(shape, "inner", shape)
        while isinstance(shape, Items | Entries):
            shape = shape.item
    return shape


def _rounded(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_rounded, value))
    return f32(value) if isinstance(value, float) else value


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()
