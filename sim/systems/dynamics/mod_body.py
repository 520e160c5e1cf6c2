"""The bodies of the shared world, as the other systems see them."""

import math
from typing import TYPE_CHECKING, Any

from msgspec.msgpack import Ext
from msgspec.structs import asdict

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
    """A body that a mod has spawned. It caches what it reads from the engine, which is slow."""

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
        self._player_overlapping = False
        self.lattice: Lattice | None = None
        self.placed_by = spawn
        """The spawn, or the latest `set_pose`."""
        self.removed = False
        self.reported_lost = False
        self._asleep = False
        self._state: BodyState | None = None
        self._snapshot: Ext | None = None

    def edit(self) -> Body:
        """The engine's body, to change its pose or velocity. Use `body` only to read."""
        self._state = self._snapshot = None
        return self.body

    def push_unseen(self, impulse: Vec3, point: Vec3) -> None:
        """Apply an impulse that `sdk.physics.read` does not show until the body next changes."""
        self.snapshot()
        self.body.apply_impulse(impulse, point)
        self._state = None

    def show_forces(self, force: Vec3, torque: Vec3) -> None:
        self.force, self.torque, self._snapshot = force, torque, None

    def show_overlap(self, overlapping: bool) -> None:
        if overlapping != self._player_overlapping:
            self._player_overlapping, self._snapshot = overlapping, None

    def before_step(self) -> None:
        """Keep the state from before the step, which the impacts are measured against."""
        if self._state is None:
            self._state, self._asleep = self.body.state(), False

    def after_step(self) -> bool:
        """Read the new state, and tell whether the body moved."""
        if self._asleep and self.body.is_sleeping():
            return False
        state = self.body.state()
        if state == self._state:
            self._asleep = self.body.is_sleeping()
            return False
        self._state, self._snapshot, self._asleep = state, None, False
        return True

    def mark_removed(self) -> None:
        """Call this before the engine frees the body. Its last state stays readable."""
        self._state, self.removed = self.state, True

    def reshaped(self) -> None:
        self.colliders = tuple(collider.spec for collider in self.body.colliders)

    @property
    def state(self) -> BodyState:
        if self._state is None:
            self._state = self.body.state()
        return self._state

    @property
    def position(self) -> Vec3:
        return self.state.position

    @property
    def rotation(self) -> Quat:
        return self.state.rotation

    @property
    def pose(self) -> Pose:
        state = self.state
        return state.position, state.rotation

    @property
    def linvel(self) -> Vec3:
        return self.state.linvel

    def snapshot(self) -> Ext:
        """What `sdk.physics.read` gives."""
        if self._snapshot is not None:
            return self._snapshot
        state = self.state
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
            self._player_overlapping,
        )
        self._snapshot = _SNAPSHOT.from_bytes(data)
        return self._snapshot

    def describe(self) -> dict[str, Any]:
        entry: dict[str, Any] = {name: list(part) for name, part in asdict(self.state).items()}
        if self.lattice is not None:
            entry |= {"dents": self.lattice.dents, "deepest_dent": self.lattice.deepest()}
        return entry


class Replica:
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
