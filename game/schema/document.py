"""A JSON file being read against its description."""

from typing import Any, Generic, TypeVar

from ...base.hints import shorten
from ...base.source import Edit, Source, Span
from ..builds import Build
from ..codes import Code
from ..codes.json_text import WRONG_TYPE
from ..problems import Problem, raise_first
from .jsontext import JsonNode, Packer, parse_json

T = TypeVar("T")
Schema = dict[str, Any]
CONTAINER_NAMES = {"object": "an object", "array": "a list", "packed": "a list"}
Step = str | int
Place = tuple[Step, ...]
"""The keys and indices that lead to a value."""


def name_of(place: Place) -> str:
    """A place as an author would write it: wheels[2].radius."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{shorten(step)}" for step in place)
    return "".join(steps).removeprefix(".") or "the file"


class Document(Generic[T]):
    """A parsed JSON file: its value, its problems, and the position of each part.

    `value` is always complete. A part that could not be read holds its default or a blank, and
    `is_valid` is false for it, so rules about the other parts can still run.
    """

    def __init__(
        self,
        source: Source,
        shape: "JsonShape",
        build: Build,
        packers: dict[str, Packer] | None = None,
    ) -> None:
        self.source = source
        self.build = build
        self.root, self.problems = parse_json(source, packers)
        self._nodes: dict[Place, JsonNode] = {}
        self._keys: dict[Place, JsonNode] = {}
        self._invalid: set[Place] = set()
        self._holds_invalid: set[Place] = set()
        self.value: T = self.read(shape, self.root, ())

    def read(
        self, shape: "JsonShape", node: JsonNode, place: Place, key: JsonNode | None = None
    ) -> Any:
        self._nodes[place] = node
        if key:
            self._keys[place] = key
        if node.kind == "broken":
            self.mark_invalid(place)
            return shape.blank()
        if not node.closed:
            self.mark_invalid((*place, -1))
        return shape.read(node, place, self)

    def accepted(self) -> T:
        """The value. Raises the first reason why the game refuses the file, if there is one."""
        raise_first(self.problems)
        return self.value

    def node(self, *place: Step) -> JsonNode | None:
        return self._nodes.get(place)

    def span(self, *place: Step) -> Span:
        """The position of a value; for a missing one, the start of the enclosing object or list."""
        if node := self._nodes.get(place):
            return self.span_of(node)
        while place not in self._nodes:
            place = place[:-1]
        start = self._nodes[place].start
        return self.source.span(start, start + 1)

    def key_span(self, *place: Step) -> Span:
        return self.span_of(self._keys[place]) if place in self._keys else self.span(*place)

    def span_of(self, node: JsonNode) -> Span:
        return self.source.span(node.start, node.end)

    def written(self, node: JsonNode) -> str:
        return shorten(self.source.text[node.start : min(node.end, node.start + 100)])

    def mark_invalid(self, place: Place) -> None:
        self._invalid.add(place)
        self._holds_invalid.update(place[:length] for length in range(len(place) + 1))

    def readable(self, *place: Step) -> bool:
        """Whether the value at `place` is of the right kind, whatever is wrong inside it."""
        return not any(place[:length] in self._invalid for length in range(len(place) + 1))

    def is_valid(self, *place: Step) -> bool:
        """Whether all of the value at `place` is what the author meant, and valid."""
        return place not in self._holds_invalid and self.readable(*place)

    def refuse(self, code: Code, place: Place, complaint: str, help: str) -> None:
        """Report that the game refuses the value at `place`. `complaint` follows its name."""
        self.mark_invalid(place)
        self.report(code, self.span(*place), f"{name_of(place)} {complaint}", help)

    def report(
        self,
        code: Code,
        span: Span,
        message: str,
        help: str,
        fix: str | None = None,
    ) -> None:
        edits = () if fix is None else (Edit(span, fix),)
        self.problems.append(Problem(code, span, message, help, edits))


class JsonShape:
    """The description of one kind of JSON value. It reads the value and writes its schema."""

    expected = "a value"
    placeholder: Any = None

    def read(self, node: JsonNode, place: Place, document: Document) -> Any:
        raise NotImplementedError

    def schema(self, build: Build) -> Schema:
        raise NotImplementedError

    def blank(self) -> Any:
        """The placeholder for a value that cannot be read."""
        return self.placeholder

    def wrong_type(self, node: JsonNode, place: Place, document: Document) -> Any:
        found = CONTAINER_NAMES.get(node.kind) or document.written(node)
        help = f"write {self.expected}"
        if node.kind == "null" and place:
            help += '; null does not mean "default", so leave the field out if it is optional'
        document.refuse(WRONG_TYPE, place, f"must be {self.expected}, not {found}", help)
        return self.blank()

    def wrong_notation(
        self, node: JsonNode, place: Place, document: Document, how: str, fix: str
    ) -> None:
        """Report a value of the wrong type whose meaning is clear, such as "1" for 1."""
        message = f"{name_of(place)} must be {self.expected}, but {document.written(node)} {how}"
        document.report(WRONG_TYPE, document.span_of(node), message, f"write {fix}", fix)
