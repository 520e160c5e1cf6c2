"""Finds the files that the Lua names, and the nodes that it names in them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from ...base.source import Span
from ...game.paths import package_path_problem, resolve
from ...game.sdk.spec.base import Spec
from ...game.sdk.spec.scalars import Text
from ..findings import AssetKind, ColliderShape, FileReference
from .analysis import Analysis, ArgumentPart, SdkCall
from .flow.arguments import Argument

_KINDS: dict[str, AssetKind] = {
    "vehicle": "vehicle",
    "animation": "animation",
    "text": "text",
    "playlist": "playlist",
    ".wav": "wav",
    ".png": "png",
    ".glb": "glb",
}
Named = tuple[tuple[str, Span], ...]


def find_references(analysis: Analysis) -> tuple[list[FileReference], frozenset[AssetKind]]:
    """The references, and the kinds of file for which some path is not a constant."""
    references, computed = [], set()
    moved = _moved_nodes(analysis)
    for call in analysis.sdk_calls.values():
        for part in call.parts:
            if not isinstance(part.spec, Text) or part.spec.role not in _KINDS:
                continue
            kind, path = _kind(call, part, _KINDS[part.spec.role]), part.argument.value
            if not isinstance(path, str):
                computed |= set() if path is None else {kind}
            elif path and _reaches_the_disk(kind, path):
                nodes, required = _named_nodes(analysis, call, part, moved)
                span = analysis.span(part.argument.node)
                references.append(
                    FileReference(kind, path, span, nodes, required, _shape(call, part))
                )
        computed |= _hidden_kinds(call)
    return references, frozenset(computed)


def _siblings(part: ArgumentPart) -> dict[Any, Argument]:
    return (part.owner and part.owner.fields) or {}


def _kind(call: SdkCall, part: ArgumentPart, kind: AssetKind) -> AssetKind:
    is_read = "type" in _siblings(part) or call.function.name == "assets.objects"
    return "collider" if kind == "glb" and is_read else kind


def _shape(call: SdkCall, part: ArgumentPart) -> ColliderShape | None:
    """The shape that `part` is the path of, if its type and object are constant."""
    if call.function.name == "assets.objects":
        return ColliderShape("objects", "", (1, 1, 1))
    if part.owner is None or _siblings(part).get("path") is not part.argument:
        return None
    shape = part.owner.lua({}, ())
    if type(shape) is not dict or "type" not in shape:
        return None
    options = shape.get("options", {})
    scale = options.get("scale", [1, 1, 1]) if type(options) is dict else None
    match shape["type"], shape.get("object", ""), scale:
        case "mesh" | "model" as kind, str(name), [x, y, z] if _are_numbers(x, y, z):
            return ColliderShape(kind, name, (x, y, z))
        case "mesh" | "model" as kind, str(name), _:
            return ColliderShape(kind, name, None)
    return None


def _are_numbers(*values: Any) -> bool:
    return all(type(value) in (int, float) for value in values)


def _reaches_the_disk(kind: AssetKind, path: str) -> bool:
    """Whether the game would open `path`. A malformed one is reported as a wrong argument."""
    if kind in ("text", "animation"):
        return True
    if kind == "playlist":
        return resolve(path) == path
    ending = {"vehicle": "", "collider": ".glb"}.get(kind, f".{kind}")
    return package_path_problem(path) is None and path.lower().endswith(ending)


def _hidden_kinds(call: SdkCall) -> set[AssetKind]:
    """The kinds of file that may be named inside tables whose contents are not known."""
    unknown = (p.spec for p in call.parts if p.argument.fields is None and p.argument.value)
    return {kind for spec in unknown for kind in _kinds_inside(spec)}


@cache
def _kinds_inside(outer: Spec) -> set[AssetKind]:
    inner = (spec for part in outer.parts for spec in part.walk())
    return {_KINDS[s.role] for s in inner if isinstance(s, Text) and s.role in _KINDS}


def _names(analysis: Analysis, arguments: list[Argument]) -> Named:
    options = (option for argument in arguments for option in argument.possible)
    return tuple((o.value, analysis.span(o.node)) for o in options if _is_name(o.value))


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and value != ""


def _mesh_key(call: SdkCall, part: ArgumentPart) -> Any:
    key = _siblings(part).get("key") if "command" in call.arguments else call.arguments.get("key")
    return key.value if key and _is_name(key.value) else None


def _with_role(analysis: Analysis, role: str) -> Iterator[tuple[SdkCall, ArgumentPart]]:
    for call in analysis.sdk_calls.values():
        for part in call.parts:
            if isinstance(part.spec, Text) and part.spec.role == role:
                yield call, part


def _moved_nodes(analysis: Analysis) -> dict[str, list[Argument]]:
    """The nodes named for each mesh key, where that key only ever shows one model."""
    models, nodes = defaultdict(set), defaultdict(list)
    for call, part in _with_role(analysis, ".glb"):
        if _kind(call, part, "glb") == "glb":
            models[_mesh_key(call, part)].add(str(part.argument.value))
    for call, part in _with_role(analysis, "node"):
        if (key := _mesh_key(call, part)) and len(models[key]) == 1:
            nodes[key].append(part.argument)
    return nodes


def _named_nodes(
    analysis: Analysis, call: SdkCall, part: ArgumentPart, moved: dict[str, list[Argument]]
) -> tuple[Named, Named]:
    """The nodes that the game would skip if they were missing, and those that it would refuse."""
    siblings = _siblings(part)
    if siblings.get("path") is not part.argument:  # one of several, so its partners are unknown
        return (), ()
    if "object" in siblings:
        return (), _names(analysis, [siblings["object"]])
    return _names(analysis, moved.pop(_mesh_key(call, part), [])), ()
