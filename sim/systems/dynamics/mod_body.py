"""The bodies of the shared world, as the other systems see them."""

import math
from typing import TYPE_CHECKING, Any

from ....base.geometry.vectors import ZERO, Pose, Quat, Vec3
from ....game.numbers import f32
from ...core.commands import Command
from ...lua.wire import Layout
from ...physics.specs import BodyState, ColliderSpec
from ...physics.world import Body

if TYPE_CHECKING:
    from .deformation import Lattice

LIGHTEST_BODY_KG = 0.01
_PROP_GROUP = 0x1
SKATER_GROUP = 0x2

_SNAPSHOT = Layout(
    position=3,
    rotation=4,
    linvel=3,
    angvel=3,
    speed=1,
    mass=1,
    force=3,
    torque=3,
    player_overlapping=bool,
)


class ModBody:
    """A body that a mod has spawned."""

    def __init__(self, spawn: Command, body: Body, label: str) -> None:
        self.mod = spawn.mod
        self.key: str = spawn.fields["key"]
        self.description: dict[str, Any] = spawn.fields["body"]
        self.label = label
        """Its name in the report."""
        self.body = body
        body.tag = self
        self.id = body.id
        self.kind = body.spec.kind
        self.colliders: tuple[ColliderSpec, ...] = body.spec.colliders
        """A new tuple whenever a collider is added or dented."""
        first = self.colliders[0]
        self.sensor = first.sensor
        self.solid_to_skater = bool(
            not first.sensor and first.membership & _PROP_GROUP and first.filter & SKATER_GROUP
        )
        self.mass = f32(max(self.description["mass"], LIGHTEST_BODY_KG))
        self.force = ZERO
        self.torque = ZERO
        self.player_overlapping = False
        self.lattice: Lattice | None = None
        self.placed_by = spawn
        """The spawn, or the latest `set_pose`."""
        self.removed = False
        self.reported_lost = False
        self.asleep = False
        self.known_state: BodyState | None = None
        self.known_snapshot: Any = None

    def touched(self) -> None:
        """Call this after changing `body`."""
        self.known_state = self.known_snapshot = None

    def reshaped(self) -> None:
        self.colliders = tuple(collider.spec for collider in self.body.colliders)

    @property
    def state(self) -> BodyState:
        if self.known_state is None:
            self.known_state = self.body.state()
        return self.known_state

    @property
    def position(self) -> Vec3:
        return self.state.position

    @property
    def rotation(self) -> Quat:
        return self.state.rotation

    @property
    def pose(self) -> Pose:
        return self.position, self.rotation

    @property
    def linvel(self) -> Vec3:
        return self.state.linvel

    @property
    def angvel(self) -> Vec3:
        return self.state.angvel

    def snapshot(self) -> Any:
        """What `sdk.physics.read` gives. `known_snapshot` keeps it until the body changes."""
        state = self.known_state or self.state
        speed = math.hypot(*state.linvel)
        data = _SNAPSHOT.to_bytes(
            *state.position,
            *state.rotation,
            *state.linvel,
            *state.angvel,
            speed if speed < 1e38 else f32(speed),
            self.mass,
            *self.force,
            *self.torque,
            self.player_overlapping,
        )
        self.known_snapshot = _SNAPSHOT.from_bytes(data)
        return self.known_snapshot

    def describe(self) -> dict[str, Any]:
        entry: dict[str, Any] = {
            "position": list(self.position),
            "rotation": list(self.rotation),
            "linvel": list(self.linvel),
            "angvel": list(self.angvel),
        }
        if self.lattice is not None:
            entry |= {"dents": self.lattice.dents, "deepest_dent": self.lattice.deepest()}
        return entry


class StandIn:
    """A kinematic copy of something that another player's game simulates."""

    def __init__(self, body: Body, label: str) -> None:
        self.body = body
        body.tag = self
        self.label = label
        self.colliders = body.spec.colliders
        self.target: Pose | None = None
        """Where it is to be after the next tick."""

    @property
    def state(self) -> BodyState:
        return self.body.state()
