"""JSON shapes that combine others, for a format that is read as plain dicts."""

from collections.abc import Callable
from typing import Any

from .document import Document, JsonShape, Place
from .jsontext import JsonNode
from .records import REQUIRED, JsonField, JsonRecord

_Check = Callable[[Any, Place, Any], None]


class Checked(JsonShape):
    """A shape with one more check, which runs if the value is valid so far."""

    def __init__(self, inner: JsonShape, check: _Check) -> None:
        self.inner, self.check = inner, check

    def read(self, node: JsonNode, place: Place, document: Document) -> Any:
        value = self.inner.read(node, place, document)
        if document.is_valid(*place):
            self.check(value, place, document)
        return value

    def blank(self) -> Any:
        return self.inner.blank()


class DictRecord(JsonRecord):
    """A record that is read as a dict. A field is a shape, or a shape and its default."""

    def __init__(self, **fields: JsonShape | tuple[JsonShape, Any]) -> None:
        self.cls = dict
        pairs = {n: f if isinstance(f, tuple) else (f, REQUIRED) for n, f in fields.items()}
        self.fields = {
            n: JsonField(shape, "", default, None) for n, (shape, default) in pairs.items()
        }


class TextOr(JsonShape):
    """A value that has one shape as a string, and another otherwise."""

    def __init__(self, text: JsonShape, other: JsonShape) -> None:
        self.text, self.other = text, other

    def read(self, node: JsonNode, place: Place, document: Document) -> Any:
        return (self.text if node.kind == "string" else self.other).read(node, place, document)


class FreeObject(JsonShape):
    """An object with any content, read as plain data."""

    expected = "an object"

    def read(self, node: JsonNode, place: Place, document: Document) -> Any:
        if node.kind != "object":
            return self.wrong_type(node, place, document)
        return _AnyValue().read(node, place, document)


class _AnyValue(JsonShape):
    def read(self, node: JsonNode, place: Place, document: Document) -> Any:
        if node.kind == "object":
            return {k.value: document.read(self, v, (*place, k.value), k) for k, v in node.value}
        if node.kind == "array":
            return [document.read(self, item, (*place, n)) for n, item in enumerate(node.value)]
        return node.value


class KeysChecked(Checked):
    """Keys are checked even if a value under one of them is wrong."""

    def read(self, node: JsonNode, place: Place, document: Document) -> Any:
        entries = self.inner.read(node, place, document)
        self.check(entries, place, document)
        return entries
