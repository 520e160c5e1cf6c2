"""The stand-in for the game's skater: a state machine over the capsule, rig and scorer."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ....base.geometry.shapes import Capsule
from ....base.geometry.vectors import (
    DOWN,
    LEFT,
    UP,
    ZERO,
    Pose,
    Vec3,
    add_scaled,
    length,
    rotate,
    rotation_between,
    scale,
)
from ...physics.world import SOLIDS
from .anatomy import BOARD_ROOT, HIPS, MEMBERS, PARTS
from .graphs import Graphs
from .grinds.grind import Ending, Grind
from .movement import capsule
from .movement.controls import IDLE, SkaterControls
from .movement.gaits import Route
from .movement.surroundings import Surroundings
from .movement.transitions import Rider
from .phases import ON_FOOT, ON_FOOT_AIR, RIDING, TELEPORTING, WIPEOUT, Phase
from .riding import Riding
from .rig.posture import UprightPose, shape_pose
from .rig.rig import SkaterRig
from .tricks.scoring import Scorer

RECOVERY_SECONDS = 3.0
_TUMBLE_RAD_PER_S = 1.5
_SLOW_ENOUGH_TO_RISE_MPS = 1.0
_REACH_M = 2.0


class Teleport(NamedTuple):
    position: Vec3
    heading: float
    velocity: Vec3
    on_board: bool


class Skater:
    def __init__(
        self, surroundings: Surroundings, scorer: Scorer, needs_limbs: Callable[[], None] | None
    ) -> None:
        """`needs_limbs` is as for `SkaterRig`. With None there is no ragdoll: a bail just skids."""
        self.surroundings = surroundings
        self.mover = Rider(surroundings, surroundings.map.spawn)
        self.mover.heading = surroundings.map.heading
        self._on_board = True
        self.rig = SkaterRig(surroundings, self.mover, self.stance(), needs_limbs or (lambda: None))
        self._has_ragdoll = needs_limbs is not None
        self.scorer = scorer
        self.graphs = Graphs()
        self.phase = RIDING
        self.bailing = False
        self.riding = self._new_riding()
        self.teleport: Teleport | None = None
        self.route: Route | None = None
        self.course: Vec3 | None = None
        """A level velocity to keep."""
        self._seconds_to_rise = 0.0
        self._held = IDLE

    def _new_riding(self) -> Riding:
        return Riding(self.mover, self.scorer, self.graphs, self.surroundings.map)

    @property
    def on_board(self) -> bool:
        return self._on_board

    @on_board.setter
    def on_board(self, on_board: bool) -> None:
        if self._on_board and not on_board:
            self.riding.dismount()
            self.riding = self._new_riding()
        self._on_board = on_board

    @property
    def grind(self) -> Grind | None:
        return self.riding.grind

    @property
    def at_rest(self) -> bool:
        if self.route or self.course or self.teleport or self.phase is TELEPORTING:
            return False
        if self.bailing and self._seconds_to_rise < math.inf:
            return False
        upright = self.rig.ragdoll or (self.mover.at_rest and self._held == IDLE)
        return upright and self.riding.at_rest and self.rig.at_rest and self.scorer.at_rest

    def stance(self, spin: Vec3 | None = None) -> UprightPose:
        mover = self.mover
        spin = spin or scale(mover.up, mover.turn_rate)
        return UprightPose(mover.feet, mover.rotation, mover.velocity, spin, self.on_board)

    def board_motion(self) -> tuple[Vec3, Vec3]:
        if self.rig.ragdoll:
            board = self.rig.states()[BOARD_ROOT]
            return board.linvel, board.angvel
        return self.mover.velocity, scale(self.mover.up, self.mover.turn_rate)

    def neighbourhood(self, dt: float) -> tuple[Vec3, float]:
        """The centre and radius of a sphere around all that the skater can touch next step."""
        if self.teleport:
            return add_scaled(self.teleport.position, UP, capsule.HEIGHT_M / 2), _REACH_M
        centre = self.mover.centre
        reach = _REACH_M + 2 * dt * length(self.mover.velocity)
        if self.rig.simulated:
            reach += max(math.dist(state.position, centre) for state in self.rig.states())
        return centre, reach

    def shapes(self) -> list[tuple[str, Capsule, Pose]]:
        if not self.rig.ragdoll:
            up = self.mover.up
            centre = add_scaled(self.mover.feet, up, capsule.HEIGHT_M / 2)
            return [("SKATER", capsule.SHAPE, (centre, rotation_between(UP, up)))]
        states = self.rig.states()
        return [(m.name, m.shape, shape_pose(m, states)) for m in MEMBERS if m.collides]

    def place(self, position: Vec3, heading: float, velocity: Vec3, on_board: bool) -> None:
        self.mover.place(position, heading, velocity)
        self._on_board, self.bailing, self.riding = on_board, False, self._new_riding()
        self.route = self.course = None
        self.rig.stand(self.stance())

    def bail(self, spin: Vec3 | None = None, seconds: float = RECOVERY_SECONDS) -> None:
        """Fall off with the present velocity, and get up again after `seconds`."""
        if not self.bailing:
            if not self.graphs.can_enter("motion", "Wipeout"):
                return
            self.scorer.bail()
            self.bailing, self.route, self.course = True, None, None
            self.riding = self._new_riding()
            if self._has_ragdoll:
                tumble = scale(rotate(self.mover.rotation, LEFT), _TUMBLE_RAD_PER_S)
                self.rig.collapse(self.stance(spin or tumble))
            self.mover.stand_upright()
        self._seconds_to_rise = seconds

    def recover(self) -> None:
        if not self.bailing:
            return
        x, y, z = self.mover.position
        if self.rig.ragdoll:
            hips = self.rig.states()[HIPS].position
            under = self.surroundings.world.cast_ray(hips, DOWN, capsule.HEIGHT_M, SOLIDS)
            y = under.point[1] if under else y
        self.place((x, y, z), self.mover.heading, ZERO, self.on_board)

    def step(self, dt: float, controls: SkaterControls, tick: int) -> None:
        if self.teleport:
            self.place(*self.teleport)
            self.scorer.cancel()
            self.rig.follow(dt, self.mover, self.stance())
            self.teleport, self.phase = None, TELEPORTING
            return
        self.mover.nudge(self.rig.take_kicks())
        if self.bailing:
            self._seconds_to_rise -= dt
            if (
                self._seconds_to_rise <= 0
                and length(self.mover.velocity) < _SLOW_ENOUGH_TO_RISE_MPS
            ):
                self.recover()
        if self.rig.ragdoll:
            self._tumble(dt)
        else:
            self._move(dt, controls)
        self._held = controls
        self.phase = self._phase()
        idle = self.phase in (RIDING, ON_FOOT) and not self.riding.holding_trick
        self.scorer.end_step(dt, idle=idle)
        self.graphs.follow("motion", self.phase.graph_state, tick)
        self.graphs.follow("action", "Trick" if self.scorer.sequence_open else "Idle", tick)

    def _move(self, dt: float, controls: SkaterControls) -> None:
        mover = self.mover
        controls = IDLE if self.bailing else self._allowed(controls)
        if controls.swap and mover.footing and not self.grind:
            self.on_board = not self.on_board
        start, velocity, ending = mover.position, mover.velocity, None
        if self.on_board and not self.bailing:
            ending = self.riding.step(dt, controls, self._held, self._course(dt))
        else:
            mover.step(dt, controls, False, self._course(dt))
        if ending is Ending.RUN_OUT:
            self.on_board, mover.velocity = False, ZERO
        if (mover.crashed or ending is Ending.BAIL) and not self.bailing:
            knocked = any(bump.mirror and bump.mirror.dynamic for bump in mover.bumps)
            ended = mover.position, mover.velocity
            if not knocked and self._has_ragdoll:  # let the limbs take the blow
                mover.position, mover.velocity = start, velocity
            self.bail()
            if self.rig.ragdoll:
                self._tumble(dt, knocked)
                return
            mover.position, mover.velocity = ended
        self.rig.follow(dt, mover, self.stance())

    def _course(self, dt: float) -> Vec3 | None:
        if self.route is None:
            return self.course
        velocity = self.route.velocity(self.mover.position, dt)
        if velocity is None:
            self.route = None
        return velocity or ZERO

    def _allowed(self, controls: SkaterControls) -> SkaterControls:
        """The controls without those that a graph gate disables, and without held buttons."""
        graphs = self.graphs
        can_swap = graphs.can_enter("motion", "OnFoot" if self.on_board else "Riding")
        moves = graphs.runs("motion", "Push" if self.on_board else "Walk")
        turns = graphs.runs("motion", "Steer" if self.on_board else "Walk")
        return controls._replace(
            forward=controls.forward * moves,
            turn=controls.turn * turns,
            brake=controls.brake and graphs.runs("motion", "Brake"),
            jump=controls.jump and not self._held.jump and graphs.can_enter("motion", "Air"),
            swap=controls.swap and not self._held.swap and can_swap,
        )

    def _tumble(self, dt: float, knocked: bool = False) -> None:
        self.rig.tumble(dt, self.rig.bumps_of(self.mover, self.stance()) if knocked else ())
        states = self.rig.states()
        hips = states[HIPS]
        x, y, z = hips.position
        lowest = min(states[i].position[1] - PARTS[i].shape.radius for i in range(1, HIPS + 1))
        # A limb that has come off must not drag the root away.
        height = max(lowest, y - capsule.HEIGHT_M)
        self.mover.position, self.mover.velocity = (x, height, z), hips.linvel

    def _phase(self) -> Phase:
        if self.bailing:
            return WIPEOUT
        if self.on_board:
            return self.riding.phase
        return ON_FOOT if self.mover.footing else ON_FOOT_AIR
