"""Descriptions of JSON values. Each one reads its value and writes its own JSON schema."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from ...base.hints import did_you_mean, quote
from ..builds import Build
from ..codes import json_text as codes
from ..numbers import f32
from .document import CONTAINER_NAMES, Document, JsonShape, Place, Schema, name_of
from .jsontext import JsonNode, number_in

_MAX_U32 = 2**32 - 1


class JsonBoolean(JsonShape):
    expected = "true or false"
    placeholder = False

    def read(self, node: JsonNode, place: Place, document: Document) -> bool:
        if node.kind == "boolean":
            return node.value
        if node.kind == "string" and (word := node.value.lower()) in ("true", "false"):
            self.wrong_notation(node, place, document, "is in quotes", word)
            return word == "true"
        if node.kind == "number" and node.value in (0, 1):
            self.wrong_notation(node, place, document, "is a number", str(node.value == 1).lower())
            return bool(node.value)
        return self.wrong_type(node, place, document)

    def schema(self, build: Build) -> Schema:
        return {"type": "boolean"}


class JsonNumber(JsonShape):
    """A number in a range. Unless `double`, it is compared as a 32-bit float."""

    expected = "a number"
    placeholder = 0.0

    def __init__(
        self, low: float = -math.inf, high: float = math.inf, double: bool = False
    ) -> None:
        self.low = low
        self.high = high
        self.round: Callable[[float], float] = float if double else f32

    def read(self, node: JsonNode, place: Place, document: Document) -> float:
        number = _number_of(node)
        if number is None:
            return self.wrong_type(node, place, document)
        if node.kind == "string":
            self.wrong_notation(node, place, document, "is in quotes", node.value.strip())
        value = self.round(number)
        if not (math.isfinite(value) and self.round(self.low) <= value <= self.round(self.high)):
            bounded = math.isfinite(self.high)
            allowed = f"{self.low:g} to {self.high:g}" if bounded else "what a 32-bit float holds"
            complaint = f"is {document.written(node)}, outside {allowed}"
            help = f"use a value from {allowed}" if bounded else "use a smaller value"
            document.refuse(codes.OUT_OF_RANGE, place, complaint, help)
        return value

    def schema(self, build: Build) -> Schema:
        bounds = {"minimum": self.low, "maximum": self.high}
        return {"type": "number", **{k: v for k, v in bounds.items() if math.isfinite(v)}}


class JsonInteger(JsonShape):
    """An integer from `low` to `high`; with `only`, exactly that one."""

    expected = "a whole number"
    placeholder = 0

    def __init__(self, only: int | None = None, *, low: int = 0, high: int = _MAX_U32) -> None:
        self.only, self.low, self.high = only, low, high

    def read(self, node: JsonNode, place: Place, document: Document) -> int:
        number = _number_of(node)
        if number is None or number != int(number):
            return self.wrong_type(node, place, document)
        value = int(number)
        if self.only not in (None, value):
            help = f"write {self.only}: the game knows no other"
            document.refuse(codes.OUT_OF_RANGE, place, f"is {document.written(node)}", help)
        elif not self.low <= value <= self.high:
            help = f"use a whole number from {self.low} to {self.high}"
            document.refuse(codes.OUT_OF_RANGE, place, f"is {document.written(node)}", help)
        elif node.kind == "string":
            self.wrong_notation(node, place, document, "is in quotes", str(value))
        elif isinstance(number, float):
            self.wrong_notation(node, place, document, "is written as a float", str(value))
        return value

    def schema(self, build: Build) -> Schema:
        if self.only is not None:
            return {"type": "integer", "const": self.only}
        return {"type": "integer", "minimum": self.low, "maximum": self.high}


class JsonText(JsonShape):
    """A string whose length is counted in UTF-8 bytes. `pattern` is a hint for editors."""

    expected = "text in quotes"
    placeholder = ""

    def __init__(self, shortest: int = 0, longest: int | None = None, pattern: str = "") -> None:
        self.shortest = shortest
        self.longest = longest
        self.pattern = pattern

    def read(self, node: JsonNode, place: Place, document: Document) -> str:
        if node.kind != "string":
            return self.wrong_type(node, place, document)
        size = len(node.value.encode())
        if size < self.shortest:
            document.refuse(codes.TEXT_LENGTH, place, "is empty", "write at least one character")
        elif self.longest is not None and size > self.longest:
            help = f"shorten it to {self.longest} bytes"
            if not node.value.isascii():
                help += "; an accented letter or a symbol counts as 2 to 4"
            document.refuse(codes.TEXT_LENGTH, place, f"is {size:,} bytes long", help)
        return node.value

    def schema(self, build: Build) -> Schema:
        facets = {"minLength": self.shortest, "maxLength": self.longest, "pattern": self.pattern}
        return {"type": "string", **{name: facet for name, facet in facets.items() if facet}}


class JsonChoice(JsonText):
    def __init__(self, *choices: str) -> None:
        super().__init__()
        self.choices = choices

    def read(self, node: JsonNode, place: Place, document: Document) -> str:
        value = super().read(node, place, document)
        if node.kind != "string" or value in self.choices:
            return value
        help = did_you_mean(value, self.choices, f"use one of {', '.join(self.choices)}")
        document.refuse(codes.UNKNOWN_CHOICE, place, f"cannot be {quote(value)}", help)
        return self.blank()

    def schema(self, build: Build) -> Schema:
        return {"enum": list(self.choices)}


class Scalar(JsonShape):
    """A boolean, number or string. A list or an object is read as None."""

    def read(self, node: JsonNode, place: Place, document: Document) -> Any:
        return None if node.kind in CONTAINER_NAMES else node.value

    def schema(self, build: Build) -> Schema:
        return {"type": ["boolean", "number", "string"]}


class Nullable(JsonShape):
    def __init__(self, inner: JsonShape) -> None:
        self.inner = inner

    def read(self, node: JsonNode, place: Place, document: Document) -> Any:
        return None if node.kind == "null" else self.inner.read(node, place, document)

    def schema(self, build: Build) -> Schema:
        return {"anyOf": [self.inner.schema(build), {"type": "null"}]}


class Items(JsonShape):
    """A list, read as a tuple. `noun` names its items, in the plural."""

    def __init__(
        self, item: JsonShape, noun: str, fewest: int = 0, most: int | None = None
    ) -> None:
        self.item = item
        self.noun = noun
        self.fewest = fewest
        self.most = most
        self.fixed = fewest == most
        self.expected = f"a list of {fewest} {noun}" if self.fixed else f"a list of {noun}"

    def read(self, node: JsonNode, place: Place, document: Document) -> tuple[Any, ...]:
        if node.kind != "array":
            return self.wrong_type(node, place, document)
        items = tuple(
            document.read(self.item, item, (*place, index)) for index, item in enumerate(node.value)
        )
        if node.closed:
            check_count(document, place, items, self.noun, self.fewest, self.most)
        return self.blank() if self.fixed and len(items) != self.most else items

    def schema(self, build: Build) -> Schema:
        counts = {"minItems": self.fewest, "maxItems": self.most}
        facets = {name: count for name, count in counts.items() if count}
        return {"type": "array", "items": self.item.schema(build), **facets}

    def blank(self) -> tuple[Any, ...]:
        return (self.item.blank(),) * self.fewest if self.fixed else ()


class Entries(JsonShape):
    """An object with free keys, read as a dict in the order of its keys."""

    expected = "an object"

    def __init__(self, item: JsonShape, noun: str, most: int, key_pattern: str = "") -> None:
        self.item = item
        self.noun = noun
        self.most = most
        self.key_pattern = key_pattern

    def read(self, node: JsonNode, place: Place, document: Document) -> dict[str, Any]:
        if node.kind != "object":
            return self.wrong_type(node, place, document)
        last = {key.value: key for key, _ in node.value}
        entries = {}
        for key, value in node.value:
            if last[key.value] is key:
                entries[key.value] = document.read(self.item, value, (*place, key.value), key)
            else:
                self._read_overridden(key, value, place, document)
        check_count(document, place, list(entries), self.noun, 0, self.most)
        return dict(sorted(entries.items()))

    def _read_overridden(
        self, key: JsonNode, value: JsonNode, place: Place, document: Document
    ) -> None:
        # The game parses an overridden value but never validates it.
        known = len(document.problems)
        document.read(self.item, value, (*place, f"{key.value} (overridden)"))
        document.problems[known:] = [
            problem
            for problem in document.problems[known:]
            if problem.code
            in (codes.WRONG_TYPE, codes.UNKNOWN_FIELD, codes.MISSING_FIELD, codes.DUPLICATE_FIELD)
        ]
        message = f"{quote(key.value)} appears again further down, and only the last one counts"
        span = document.span_of(key)
        document.report(codes.DUPLICATE_KEY, span, message, "rename or remove one")

    def schema(self, build: Build) -> Schema:
        keys = {"propertyNames": {"pattern": self.key_pattern}} if self.key_pattern else {}
        values = self.item.schema(build)
        return {"type": "object", "additionalProperties": values, "maxProperties": self.most} | keys

    def blank(self) -> dict[str, Any]:
        return {}


def check_count(
    document: Document, place: Place, items: Sequence, noun: str, fewest: int, most: int | None
) -> None:
    if len(items) >= fewest and (most is None or len(items) <= most):
        return
    allowed = f"{fewest} to {most}" if fewest else f"at most {most}"
    allowed = f"exactly {most}" if fewest == most else allowed
    # The items themselves stay readable, so that their own problems are reported too.
    document.mark_invalid(place if fewest == most else (*place, -1))
    message = f"{name_of(place)} needs {allowed} {noun} but has {len(items):,}"
    code = codes.WRONG_TYPE if fewest == most else codes.ITEM_COUNT
    help = "add what is missing" if len(items) < fewest else "remove the extra ones"
    document.report(code, document.span(*place), message, help)


def _number_of(node: JsonNode) -> float | None:
    """The node's number, also when it was put in quotes."""
    if node.kind == "string":
        number = number_in(node.value.strip())
        return number if number is not None and math.isfinite(number) else None
    return node.value if node.kind == "number" else None
