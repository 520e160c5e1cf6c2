"""A JSON file being read against its description."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ...base.hints import shorten
from ...base.source import Edit, Source, Span
from ..builds import Build
from ..codes import Code
from ..problems import Problem, raise_first
from .jsontext import Node, Packer, parse_json

if TYPE_CHECKING:
    from .shapes import Shape

T = TypeVar("T")
Step = str | int
Place = tuple[Step, ...]
"""The keys and indices that lead to a value."""


def name_of(place: Place) -> str:
    """A place as an author would write it: wheels[2].radius."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{shorten(step)}" for step in place)
    return "".join(steps).removeprefix(".") or "the file"


class Document(Generic[T]):
    """The value of a file, its problems, and where each part of it stands.

    `value` is always complete: a part that could not be read holds its default or a blank,
    and `sound` tells so. That lets every rule that does not depend on it still run.
    """

    def __init__(
        self,
        source: Source,
        shape: "Shape",
        build: Build,
        packers: dict[str, Packer] | None = None,
    ) -> None:
        self.source = source
        self.build = build
        self.root, self.problems = parse_json(source, packers)
        self._nodes: dict[Place, Node] = {}
        self._keys: dict[Place, Node] = {}
        self._unsound: set[Place] = set()
        self._holds_unsound: set[Place] = set()
        self.value: T = self.read(shape, self.root, ())

    def read(self, shape: "Shape", node: Node, place: Place, key: Node | None = None) -> Any:
        self._nodes[place] = node
        if key:
            self._keys[place] = key
        if node.kind == "broken":
            self.spoil(place)
            return shape.blank()
        if not node.closed:
            self.spoil((*place, -1))
        return shape.read(node, place, self)

    def accepted(self) -> T:
        """The value, or the first reason why the game refuses the file, raised."""
        raise_first(self.problems)
        return self.value

    def node(self, *place: Step) -> Node | None:
        return self._nodes.get(place)

    def span(self, *place: Step) -> Span:
        """Where the value is; for one that was left out, the start of what should hold it."""
        if node := self._nodes.get(place):
            return self.span_of(node)
        while place not in self._nodes:
            place = place[:-1]
        start = self._nodes[place].start
        return self.source.span(start, start + 1)

    def key_span(self, *place: Step) -> Span:
        return self.span_of(self._keys[place]) if place in self._keys else self.span(*place)

    def span_of(self, node: Node) -> Span:
        return self.source.span(node.start, node.end)

    def written(self, node: Node) -> str:
        return shorten(self.source.text[node.start : min(node.end, node.start + 100)])

    def spoil(self, place: Place) -> None:
        self._unsound.add(place)
        self._holds_unsound.update(place[:length] for length in range(len(place) + 1))

    def readable(self, *place: Step) -> bool:
        """Whether the value at `place` is of the right kind, whatever is wrong inside it."""
        return not any(place[:length] in self._unsound for length in range(len(place) + 1))

    def sound(self, *place: Step) -> bool:
        """Whether all of the value at `place` is what the author meant, and valid."""
        return place not in self._holds_unsound and self.readable(*place)

    def refuse(self, code: Code, place: Place, complaint: str, help: str) -> None:
        """The game refuses the value at `place`. `complaint` follows its name."""
        self.spoil(place)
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
