"""What a recording holds. All of it is picklable, and none of it refers to a running game."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...base.geometry.vectors import IDENTITY, ZERO, Vec3
from ...game.package.files import PackageFiles
from ..physics.specs import ColliderSpec
from .tracks import Peaks, Reel, Track

if TYPE_CHECKING:
    from ...game.formats.vehicle import VehicleDefinition
    from ..maps.game_map import GameMap

RELATIVE, ABSOLUTE = range(2)
NO_OVERRIDE = (*ZERO, *IDENTITY, 1.0, 1.0, 1.0, RELATIVE)


class Model(NamedTuple):
    """A GLB of a mod."""

    mod: str
    path: str


class Solids(NamedTuple):
    """Shapes in the colour of the actor's `tint`."""

    pieces: tuple[ColliderSpec, ...]


class Figure(NamedTuple):
    garments: tuple[tuple[str, tuple[float, ...], Solids], ...]
    """Each with its name and its colour."""


class Colliders(NamedTuple):
    pieces: tuple[ColliderSpec, ...]


class Surface(NamedTuple):
    """A mesh buffer. Its lists grow while the mod appends; `drawn` says how far they had got."""

    mod: str
    texture: str | None
    blend: bool
    unlit: bool
    positions: list[Vec3]
    indices: list[int]
    colors: list[float]
    uvs: list[float]


Channel = Literal["shown", "pose", "scale", "tint", "speed", "drawn", "touches", "joints"]
"""`pose` is a position and a rotation in the parent's frame, `tint` linear RGBA, `speed` is for
what can be followed and plotted, and `touches` are contact points in the actor's own frame.
`joints` are the places of the rider's `BODY` bones in that frame."""


class Actor:
    """One thing in the scene."""

    def __init__(
        self,
        reel: Reel,
        name: str,
        look: "Model | Solids | Figure | Colliders | Surface | GameMap | None",
        parent: "Actor | None",
    ) -> None:
        self.name = name
        self.look = look
        self.parent = parent
        self.tracks: dict[Channel, Track] = Tracks(reel)
        self.wheels: dict[str, Track] = Tracks(reel)
        """By node name: the lift in the model's units, the steering and the spin."""
        self.overrides: dict[str, Track] = Tracks(reel)
        """By node name: position, rotation, scale, and how they apply."""


class Tracks(dict):
    """Makes a track when it is first asked for."""

    def __init__(self, reel: Reel) -> None:
        super().__init__()
        self._reel = reel

    def __missing__(self, key: object) -> Track:
        track = self[key] = Track(self._reel)
        return track


@dataclass
class Take:
    """A stretch of time that can be played: the run, or a trial."""

    reel: Reel
    actors: list[Actor] = field(default_factory=list)
    """Parents come before their children."""
    ticks: int = 0


@dataclass
class TrialTake:
    vehicle: str
    name: str
    definition: "VehicleDefinition"
    ground: "GameMap"
    take: Take
    chassis: Actor


class BudgetUse(NamedTuple):
    """A mod's costliest callback of each tick, and the most memory that it has held so far."""

    instructions: Peaks
    commands: Peaks
    memory: Peaks


@dataclass
class Replay:
    run: Take
    hud: dict[tuple[str, str, str], Track]
    """By kind (`text` or `canvas`), mod and key. The values are JSON; `null` while it is hidden."""
    budgets: dict[str, BudgetUse]
    names: dict[str, str]
    """The mods' names by id."""
    files: dict[str, PackageFiles]
    trials: list[TrialTake]
    notes: list[str]
    """What the recording had to leave out."""
    shipped: list[tuple[Path, str]]
    """Each output that lies in a mod's folder and would be packed with it, and that mod."""
