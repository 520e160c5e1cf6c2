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


Look = ModelFile | Solids | Figure | Colliders | MeshBuffer | GameMap | None
ActorId = tuple[str, Hashable, "ActorId | None"]
"""The actor's name, its variant and its parent's id. One id has one look in every frame."""

Channel = Literal["shown", "pose", "scale", "tint", "speed", "drawn", "touches", "joints"]
"""`pose` is a position and a rotation in the parent's frame, and `tint` is linear RGBA. An actor
with a `speed` can be followed and plotted. `touches` are contact points and `joints` the rider's
`BODY` bones, both as positions in the actor's own frame. Only a recording has `shown`."""
Channels = dict[Channel, Sequence[float]]

HudKey = tuple[str, str, str]
"""The kind (`text` or `canvas`), the mod and the key."""


class Actor(Struct, gc=False):
    """One thing in the scene."""

    id: ActorId
    look: Look
    channels: Channels
    wheels: Mapping[str, Sequence[float]] = {}
    """By the name of a model's node: the lift in the model's units, the steering and the spin."""
    overrides: Mapping[str, Sequence[float]] = {}
    """By the name of a model's node: position, rotation, scale, and `RELATIVE` or `ABSOLUTE`."""


@dataclass
class Frame:
    """The scene and the HUD after one tick."""

    tick: int
    actors: list[Actor] = field(default_factory=list)
    """Parents come before their children."""
    hud: dict[HudKey, object] = field(default_factory=dict)

    def add(
        self,
        name: str,
        variant: Hashable = None,
        look: Look = None,
        parent: Actor | None = None,
        channels: Channels | None = None,
    ) -> Actor:
        """Add an actor. `variant` tells apart actors of one name, and the looks of one actor."""
        actor = Actor((name, variant, parent.id if parent else None), look, channels or {})
        self.actors.append(actor)
        return actor
