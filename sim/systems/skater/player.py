"""The local player, as the other systems see it."""

import math
import struct
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from msgspec import Struct

from ....base.errors import SkatemodError
from ....base.geometry.shapes import Capsule
from ....base.geometry.vectors import (
    DOWN,
    IDENTITY,
    UP,
    ZERO,
    Pose,
    Quat,
    Vec3,
    heading_of,
    to_world,
)
from ....game.builds import TICK_SECONDS
from ....game.codes.sim import PLAYER_FELL_OUT
from ....game.errors import Refusal
from ....game.numbers import f32, f32s
from ...core.host import Host
from ...core.system import System
from ...physics.specs import BodyState
from ..dynamics.mod_body import ModBody
from ..dynamics.system import Dynamics
from .movement.controls import IDLE, SkaterControls, read_controls
from .movement.surroundings import Surroundings
from .phases import ON_FOOT, RIDING, TELEPORTING, WIPEOUT
from .skater import Skater, Teleport
from .tricks.scoring import Scorer

_APPROXIMATION = (
    "player: a capsule with speeds, a jump and a score of our own stands in for the game's skater"
)
OFF_BOARD_CATEGORY = 500
_FIT_FROM_M, _FIT_REACH_M = 1.0, 1000.0
_GROUND_FIT = (
    f"a teleport's ground_fit takes the first ground within {_FIT_REACH_M:g} m below; how far the "
    "game looks is unconfirmed"
)
_STEPS_TO_SETTLE = 2
"""One more step at rest clears the one-tick flags and turns new contacts into lasting ones."""
_LOST_DEPTH_M = 50.0
_AROUND_THE_FEET = Capsule(half_height=0.3, radius=0.2)
_DIGEST = struct.Struct("<7d")


class PartShape(NamedTuple):
    """A capsule along its own Y. `half_height` leaves out the caps."""

    name: str
    position: Vec3
    rotation: Quat
    radius: float
    half_height: float


class Seating(Struct, frozen=True, gc=False):
    """A place on a body, as it was at one moment."""

    body: BodyState
    offset: Vec3

    @property
    def pose(self) -> Pose:
        return to_world(self.body.pose, self.offset), self.body.rotation


class Player(System):
    """Steps the skater, except while it is at rest, carried or suspended."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.tick = 0
        """Native steps so far."""
        self.on_detach: list[Callable[[str], None]] = []
        """Called with the mod whose attachment has ended."""
        self.remote_skaters: dict[str, dict[str, Any]] = {}
        """The other players' records by peer id. Assign a new dict on a change."""
        self.seat: Callable[[], Seating] | None = None
        """Where the player is while carried."""
        self.exit_blocked = False
        self._name = "Player"
        self._suspended_by: set[str] = set()
        self._dynamics: Dynamics | None = None
        self._keys: frozenset[str] | None = None
        self._actions: tuple[float, ...] | None = None
        self._asked: tuple[object, object, bool, SkaterControls] | None = None
        """The last arguments of `read_controls`, and its result."""
        self._arrive(Scorer())
        for field in ("player", "skaters", "player_physics"):
            host.reads.on_first(field, self.relied_on)

    def _arrive(self, scorer: Scorer) -> None:
        # API 1 cannot see the limbs, so it runs without them where there is no ragdoll.
        limbless = self.host.build.api == 1 and self.host.options.engine != "rapier"
        surroundings = Surroundings(self.host.map, self.relied_on)
        self.skater = Skater(surroundings, scorer, None if limbless else self._limbs)
        self.seat = None
        self.staged: list[Callable[[], None]] = []
        """Run as the next native step begins, so that counters and flags change together."""
        self._steps_left = 0
        self._controls = IDLE
        self._record: dict[str, Any] | None = None
        self._digest = b""

    def _limbs(self) -> None:
        if self.host.options.engine != "rapier":
            raise SkatemodError(
                f"the ragdoll does not run on the {self.host.options.engine} engine",
                "use --engine rapier for a bail or a limb without drives",
            )

    def relied_on(self) -> None:
        """Note in the report that the run depended on the approximated skater."""
        self.reporter.approximate(_APPROXIMATION)

    @property
    def position(self) -> Vec3:
        """The point between the feet. It stays at the spot of entry while the player is carried."""
        return self.skater.mover.feet

    @property
    def heading(self) -> float:
        mover = self.skater.mover
        return mover.heading if mover.up == UP else heading_of(mover.rotation)

    @property
    def velocity(self) -> Vec3:
        """The board's velocity, as in the game."""
        return self.skater.board_motion()[0]

    @property
    def on_board(self) -> bool:
        return self.record()["on_board"]

    @property
    def bailing(self) -> bool:
        return self.skater.bailing

    @property
    def suspended(self) -> bool:
        return bool(self._suspended_by)

    @property
    def carried(self) -> bool:
        return self.seat is not None

    @property
    def teleport_pending(self) -> bool:
        return self.skater.teleport is not None or self.skater.phase is TELEPORTING

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name, self._record = name[:16] or "Player", None

    def wake(self) -> None:
        """Step the skater again. Call this after changing `skater`."""
        self._steps_left, self._record = _STEPS_TO_SETTLE, None

    def place(self, position: Vec3, heading: float, *, on_board: bool) -> None:
        """Stand the skater somewhere at once, without the game's teleport."""
        self.skater.teleport = None
        self.skater.place(position, heading, ZERO, on_board)
        self.skater.phase = RIDING if on_board else ON_FOOT
        self.wake()

    def teleport(
        self,
        position: Vec3,
        heading: float = 0.0,
        velocity: Vec3 | None = None,
        *,
        on_board: bool = True,
    ) -> None:
        """Ask for a teleport. The next step moves the skater, and shows the mode `teleport`."""
        self.skater.teleport = Teleport(position, heading, velocity or ZERO, on_board)
        self.wake()

    def travel(self, options: Mapping[str, Any]) -> None:
        """API 2's teleport, which the game refuses while the last one waits for a native step."""
        if self.skater.teleport is not None:
            raise Refusal(
                "A pending teleport must complete before replacement",
                "teleport at most once a tick, and not in the tick of a detach; while the player"
                " is attached or suspended, the first one keeps waiting",
            )
        position, on_board = options["position"], options.get("on_board", True)
        if options.get("ground_fit"):
            position = self._ground_below(position)
        self.teleport(position, options["heading"] or 0.0, options["velocity"], on_board=on_board)

    def _ground_below(self, position: Vec3) -> Vec3:
        self.reporter.approximate(_GROUND_FIT)
        x, y, z = position
        hit = self.host.system(Dynamics).ground_ray((x, y + _FIT_FROM_M, z), DOWN, _FIT_REACH_M)
        return hit.point if hit else position

    def suspend(self, mod: str, suspended: bool) -> None:
        if suspended != (mod in self._suspended_by):
            self._suspended_by ^= {mod}
            self._hide()

    def carry(self, seat: Callable[[], Seating]) -> None:
        """Freeze and hide the skater. Mods see the player at `seat()`."""
        self.seat = seat
        self._hide()

    def _hide(self) -> None:
        self.wake()
        if self._dynamics:
            self._dynamics.overlapping_player = frozenset()

    def set_down(self, position: Vec3, heading: float) -> None:
        """Stop carrying the player, and stand them off the board."""
        self.seat = None
        self.place(position, heading, on_board=False)
        self.teleport(position, heading, on_board=False)

    def eject(self, position: Vec3, heading: float, velocity: Vec3, angular_velocity: Vec3) -> None:
        """Stop carrying the player, and throw them into a bail."""
        self.seat = None
        self.place(position, heading, on_board=False)
        self.skater.mover.velocity = velocity
        self.skater.bail(angular_velocity)
        self.skater.phase = WIPEOUT

    def shapes(self) -> list[PartShape]:
        """What there is to draw: a capsule, the limbs and the board in a bail, or nothing."""
        if self.seat or self._suspended_by:
            return []
        return [
            PartShape(name, *pose, shape.radius, shape.half_height)
            for name, shape, pose in self.skater.shapes()
        ]

    def record(self) -> dict[str, Any]:
        """API 2's fields of a skater. The same object comes back while nothing changes."""
        if self._record is None:
            skater, controls = self.skater, self._controls
            velocity, spin = skater.board_motion()
            category = skater.phase.state // 100 * 100
            self._record = {
                **skater.scorer.fields,
                "position": f32s(self.position),
                "rotation": f32s(skater.mover.rotation),
                "forward": f32s(skater.mover.forward),
                "heading": f32(self.heading),
                "velocity": f32s(velocity),
                "speed": f32(math.hypot(*velocity)),
                "angvel": f32s(spin),
                "state": skater.phase.state,
                "category": category,
                "filtered": skater.phase.filtered,
                "on_board": category != OFF_BOARD_CATEGORY,
                "mode": skater.phase.mode,
                "grind": skater.grind.style.name if skater.grind else None,
                "bailing": skater.bailing,
                "suspended": self.suspended,
                "name": self._name,
                "intents": {k: f32(v) for k, v in controls._asdict().items() if abs(v) > 0.01},
            }
        return self._record

    def body_underfoot(self) -> ModBody | None:
        """A mod's solid body that the feet are on, or just above."""
        self._mirror_bodies(TICK_SECONDS, moved=True)
        surroundings = self.skater.surroundings
        near = surroundings.overlapping([("", _AROUND_THE_FEET, (self.position, IDENTITY))])
        return next(
            (m.owner for m in surroundings.mirrors.values() if m.solid and m.id in near), None
        )

    def before_mods(self, dt: float) -> None:
        if self.seat or self._suspended_by:
            return
        self.tick += 1
        if self.tick == 1 and self.host.build.api == 2:
            self._dynamics = self.host.system(Dynamics)
        keys, actions = self.host.input.keys, self.host.input.actions
        if keys is not self._keys or actions is not self._actions:
            self._keys, self._actions = keys, actions
            if self._asked_controls() != self._controls:
                self.wake()
        if self.staged or self._steps_left or self._mirror_bodies(dt, moved=False):
            self._step(dt)

    def _asked_controls(self) -> SkaterControls:
        keys, actions, on_board = (
            self.host.input.keys,
            self.host.input.actions,
            self.skater.on_board,
        )
        last = self._asked
        if not (last and last[0] is keys and last[1] is actions and last[2] == on_board):
            controls = read_controls(keys, actions, on_board=on_board)
            last = self._asked = keys, actions, on_board, controls
        return last[3]

    def _mirror_bodies(self, dt: float, *, moved: bool) -> bool:
        skater, dynamics = self.skater, self._dynamics
        if dynamics is None or not skater.surroundings.may_change(dynamics, moved=moved):
            return False
        return skater.surroundings.mirror(dynamics, *skater.neighbourhood(dt))

    def _step(self, dt: float) -> None:
        skater = self.skater
        skater.scorer.begin_step()
        staged, self.staged = self.staged, []
        for action in staged:
            action()
        self._mirror_bodies(dt, moved=True)
        self._controls = self._asked_controls()
        skater.step(dt, self._controls, self.tick)
        resting = skater.at_rest and not staged
        self._steps_left = max(self._steps_left - 1, 0) if resting else _STEPS_TO_SETTLE
        self._record = None
        self._digest = _DIGEST.pack(*self.position, *skater.mover.velocity, self.heading)
        if self.position[1] < self.host.map.bounds[0][1] - _LOST_DEPTH_M:
            self.reporter.warn(
                PLAYER_FELL_OUT,
                "the player is falling far below the map; look for a teleport to a spot that is"
                " under the ground or beyond its edge",
            )
        if self._dynamics:
            surroundings = skater.surroundings
            touched = surroundings.overlapping(skater.shapes() if surroundings.mirrors else ())
            self._dynamics.overlapping_player = touched
            if touched:
                self.relied_on()

    def release(self, mod: str) -> None:
        self.suspend(mod, False)

    def change_world(self) -> None:
        scorer = self.skater.scorer
        scorer.cancel()
        scorer.begin_step()
        self._suspended_by.clear()
        self._arrive(scorer)

    def state(self) -> bytes:
        return self._digest
