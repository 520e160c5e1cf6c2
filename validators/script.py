"""What the Lua rules are given, and what they hand back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..base.source import Source, Span
from ..game.builds import Build
from ..game.formats.manifest import Setting
from ..game.package.files import PackageFiles
from .rules import Diagnostic

AssetKind = Literal["vehicle", "animation", "text", "wav", "png", "glb", "collider"]
"""A "glb" is drawn; a "collider" is a GLB that is read for its geometry or its names."""


class Script(NamedTuple):
    """An entry file that compiles. `settings` is None if mod.json is too broken to tell them."""

    source: Source
    build: Build
    settings: Mapping[str, Setting] | None
    files: PackageFiles


class ColliderShape(NamedTuple):
    """A physics shape that is cut from a model. `type` is "mesh" or "model"."""

    type: str
    object: str
    scale: tuple[float, float, float] | None = (1, 1, 1)
    """None where the Lua computes it."""


class Reference(NamedTuple):
    """A file that the Lua names at `span`, and the nodes that it names in it.

    The game ignores one of `nodes` that is missing, and refuses one of `required_nodes`.
    """

    kind: AssetKind
    path: str
    span: Span
    nodes: tuple[tuple[str, Span], ...] = ()
    required_nodes: tuple[tuple[str, Span], ...] = ()
    shape: ColliderShape | None = None
    """For a collider, if its type and object are known."""


@dataclass
class LuaFindings:
    """`computed` are the kinds of file for which some path is not a constant."""

    diagnostics: list[Diagnostic] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    computed: frozenset[AssetKind] = frozenset()
