"""What one tick shows. A replay is recorded from frames, and a live view streams them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct

from ...base.geometry.vectors import IDENTITY, ZERO, Vec3
from ..maps.game_map import GameMap
from ..physics.specs import ColliderSpec

RELATIVE, ABSOLUTE = range(2)
NO_OVERRIDE = (*ZERO, *IDENTITY, 1.0, 1.0, 1.0, RELATIVE)


class ModelFile(NamedTuple):
    """A GLB of a mod."""

    mod: str
    path: str


class Solids(NamedTuple):
    """Shapes in the colour of the actor's `tint`."""

    pieces: tuple[ColliderSpec, ...]


class Figure(NamedTuple):
    """A standing skater: the name, colour and shapes of each garment."""

    garments: tuple[tuple[str, tuple[float, ...], Solids], ...]


class Colliders(NamedTuple):
    """Shapes that are drawn as outlines."""

    pieces: tuple[ColliderSpec, ...]


class MeshBuffer(NamedTuple):
    """A mod's mesh buffer. The lists grow as the mod appends; `drawn` is their size in a frame."""

    mod: str
    texture: str | None
    blend: bool
    unlit: bool
    positions: list[Vec3]
    indices: list[int]
    colors: list[float]
    uvs: list[float]


class Marker(NamedTuple):
    """An actor with no geometry: a player's name tag, a camera or a light."""

    layer: Literal["tag", "camera", "light"]


Look = ModelFile | Solids | Figure | Colliders | MeshBuffer | Marker | GameMap | None
ActorId = tuple[str, Hashable, "ActorId | None", str]
"""The actor's name, its variant, its parent's id and its peer. One id always has one look."""

Channel = Literal[
    "shown", "pose", "scale", "tint", "speed", "drawn", "touches", "joints", "view", "light"
]
"""A value of an actor that changes over time.

| Channel | Holds |
|---|---|
| `pose` | a position and a rotation in the parent's frame |
| `tint` | linear RGBA |
| `speed` | m/s. An actor that has it can be followed and plotted |
| `touches`, `joints` | contact points, or the rider's `BODY` bones, in the actor's own frame |
| `view` | a camera's eye, the point that it looks at, and its vertical angle in degrees |
| `light` | RGB at 1 m, the range, the cosines of the inner and the outer angle, and the axis |
| `shown` | 1 or 0. Only a recording has it |
"""
Channels = dict[Channel, Sequence[float]]

HudKey = tuple[str, str, str, str]
"""The peer who sees it, the kind (`text` or `canvas`), the mod and the key."""


class Actor(Struct, gc=False):
    """One thing in the scene."""

    id: ActorId
    look: Look
    channels: Channels
    wheels: Mapping[str, Sequence[float]] = {}
    """By the name of a model's node: the lift in the model's units, the steering and the spin."""
    overrides: Mapping[str, Sequence[float]] = {}
    """By the name of a model's node: position, rotation, scale, and `RELATIVE` or `ABSOLUTE`."""
    private: bool = False
    """Only its own player sees it."""

    @property
    def name(self) -> str:
        return self.id[0]

    @property
    def parent(self) -> ActorId | None:
        return self.id[2]

    @property
    def peer(self) -> str:
        """The player in whose game it is."""
        return self.id[3]


@dataclass
class Frame:
    """The scene and the HUDs of all players after one tick."""

    tick: int
    actors: list[Actor] = field(default_factory=list)
    """Parents come before their children."""
    hud: dict[HudKey, object] = field(default_factory=dict)
    peer: str = ""
    """The player for whom `add` adds actors."""

    def add(
        self,
        name: str,
        variant: Hashable = None,
        look: Look = None,
        parent: Actor | None = None,
        channels: Channels | None = None,
        private: bool = False,
    ) -> Actor:
        """Add an actor. `variant` tells apart actors of one name, and the looks of one actor."""
        id = (name, variant, parent.id if parent else None, self.peer)
        actor = Actor(id, look, channels or {}, private=private or bool(parent and parent.private))
        self.actors.append(actor)
        return actor
