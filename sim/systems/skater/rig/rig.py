"""The rig from one native step to the next."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .....base.geometry.vectors import (
    UP,
    ZERO,
    Vec3,
    add,
    add_scaled,
    cross,
    scale,
    sub,
    to_world,
)
from ....physics.specs import BodyState
from ..anatomy import DECK, FEET, HEAD, HIPS, PARTS, TOTAL_MASS_KG, WHEELS, RigBody
from ..movement.capsule import Bump, Mover
from ..movement.surroundings import Surroundings
from ..ownership import OwnedSlots
from .contacts import Touch
from .limbs import Limbs
from .overrides import Options, RigSettings
from .posture import Posture, UprightPose, member_state, states_of

_DECK_BUMP_HEIGHT_M = 0.35


class RigStep(NamedTuple):
    """What one native step did to the rig."""

    before: Posture
    after: Posture
    earlier_touches: Sequence[Touch]
    touches: Sequence[Touch]
    supports: frozenset[int]
    """The parts that are held up without a contact: pinned ones, the feet, or the hips."""


class Kick(NamedTuple):
    """A mod's impulse, to be applied in the next step."""

    member: RigBody
    linear: Vec3
    angular: Vec3
    """About the member's centre."""


class StagedHit(NamedTuple):
    member: RigBody
    closing_speed: float
    impulse: float
    ticks: int


class SkaterRig:
    """The skater's limbs and board: posed while upright, and simulated in a bail or when loose."""

    def __init__(
        self,
        surroundings: Surroundings,
        mover: Mover,
        stance: UprightPose,
        needs_limbs: Callable[[], None],
    ) -> None:
        """`needs_limbs` is called before limbs are simulated, and may raise."""
        self._surroundings = surroundings
        self._needs_limbs = needs_limbs
        self.joint_overrides = OwnedSlots[int, Options]("joint override is owned by another mod")
        self.part_overrides = OwnedSlots[int, Options]("part is owned by another mod")
        self._settings = RigSettings(self.joint_overrides.values, self.part_overrides.values)
        self._limbs: Limbs | None = None
        self.ragdoll = False
        touches = self._standing_touches(mover, stance)
        self.last = RigStep(stance, stance, touches, touches, frozenset(FEET))
        self.kicks: tuple[Kick, ...] = ()
        self.staged_hits: list[StagedHit] = []

    @property
    def settings(self) -> RigSettings:
        joints, parts = self.joint_overrides.values, self.part_overrides.values
        if self._settings.joint_options is not joints or self._settings.part_options is not parts:
            self._settings = RigSettings(joints, parts)
        return self._settings

    @property
    def at_rest(self) -> bool:
        if self.staged_hits or (self._limbs and not self._limbs.asleep):
            return False
        return {t.pair for t in self.last.touches} == {t.pair for t in self.last.earlier_touches}

    @property
    def simulated(self) -> bool:
        return self._limbs is not None

    def states(self) -> Sequence[BodyState]:
        return states_of(self.last.after)

    def stand(self, stance: UprightPose) -> None:
        """Jump to the rest pose."""
        self._drop_limbs()
        self.ragdoll = False
        self.last = self.last._replace(before=stance, after=stance)

    def collapse(self, stance: UprightPose) -> None:
        """Become a ragdoll with the velocity of `stance`. Loose limbs keep their pose."""
        states = stance.states()
        if self._limbs:
            for host, state in enumerate(self._limbs.states()):
                if host in self._limbs.settings.loose:
                    states[host] = BodyState(*state.pose, states[host].linvel, states[host].angvel)
        self._drop_limbs()
        self.ragdoll = True
        self.last = self.last._replace(before=states, after=states)

    def take_kicks(self) -> Vec3:
        """Give loose limbs their impulses. Returns what the others add to the skater's velocity."""
        kicks, self.kicks, change = self.kicks, (), ZERO
        limbs = self._current_limbs()
        for member, linear, angular in kicks:
            if limbs and member.host in limbs.free:
                centre = member_state(member, self.states()).position
                limbs.bodies[member.host].apply_impulse(linear, centre)
                limbs.bodies[member.host].apply_torque_impulse(angular)
            elif member.host not in self.settings.pinned:
                change = add_scaled(change, linear, 1 / TOTAL_MASS_KG)
        return change

    def follow(self, dt: float, mover: Mover, stance: UprightPose) -> None:
        """One step of the upright skater, whose capsule has moved."""
        touches = self.bumps_of(mover, stance) + self._standing_touches(mover, stance)
        supports = self.settings.pinned | frozenset(FEET if mover.footing else (HIPS,))
        before, after = self.last.after, stance
        if limbs := self._current_limbs():
            simulated = limbs.states()
            before = [
                simulated[host] if host in limbs.free else state
                for host, state in enumerate(states_of(before))
            ]
            after, limb_touches = limbs.step(dt, before, stance.states())
            touches += limb_touches
            supports = supports - limbs.free or frozenset((HIPS,))
        self._finish(before, after, touches, supports)

    def tumble(self, dt: float, bumps: Sequence[Touch] = ()) -> None:
        """One step of the ragdoll."""
        limbs = self._current_limbs()
        assert limbs is not None
        before = limbs.states()
        self._surroundings.cover(before[HIPS].position)
        after, touches = limbs.step(dt, before, None)
        self._finish(before, after, [*bumps, *touches], self.settings.pinned)

    def bumps_of(self, mover: Mover, stance: UprightPose) -> list[Touch]:
        return [self._bump(mover, stance, bump) for bump in mover.bumps]

    def _finish(
        self, before: Posture, after: Posture, touches: list[Touch], supports: frozenset[int]
    ) -> None:
        if self.staged_hits:
            states = states_of(after)
            touches += [_staged_touch(hit, states) for hit in self.staged_hits]
            self.staged_hits = [
                hit._replace(ticks=hit.ticks - 1) for hit in self.staged_hits if hit.ticks > 1
            ]
        self.last = RigStep(before, after, self.last.touches, touches, supports)

    def _current_limbs(self) -> Limbs | None:
        settings = self.settings
        if self._limbs and self._limbs.settings is not settings:
            self._drop_limbs()
        if self._limbs is None and (self.ragdoll or settings.loose):
            self._needs_limbs()
            self._limbs = Limbs(self._surroundings, settings, self.states(), bailing=self.ragdoll)
        return self._limbs

    def _drop_limbs(self) -> None:
        if self._limbs:
            self._limbs.remove()
            self._limbs = None

    def _bump(self, mover: Mover, stance: UprightPose, bump: Bump) -> Touch:
        low = stance.on_board and bump.point[1] - mover.position[1] < _DECK_BUMP_HEIGHT_M
        member = DECK if low else PARTS[HEAD if bump.normal[1] < -0.5 else HIPS]
        friction = min(self.settings.friction(member), bump.friction)
        return Touch(
            member, bump.mirror, bump.point, bump.normal, bump.impulse, bump.velocity, friction
        )

    def _standing_touches(self, mover: Mover, stance: UprightPose) -> list[Touch]:
        if mover.footing is None:
            return []
        mirror, friction, normal = mover.footing
        members = WHEELS
        if not stance.on_board:
            members = [PARTS[foot] for foot in FEET if self.settings.parts[foot].collision]
        pose = (stance.position, stance.rotation)
        return [
            Touch(
                member,
                mirror,
                to_world(pose, (member.centre[0], 0.0, member.centre[2])),
                normal,
                scale(mover.support_impulse, 1 / len(members)),
                mover.landing_velocity,
                min(self.settings.friction(member), friction),
            )
            for member in members
        ]


def kick(member: RigBody, centre: Vec3, impulse: Vec3, point: Vec3 | None, angular: bool) -> Kick:
    if angular:
        return Kick(member, ZERO, impulse)
    return Kick(member, impulse, cross(sub(point, centre), impulse) if point else ZERO)


def kicked(member: RigBody, state: BodyState, kicks: Sequence[Kick]) -> BodyState:
    """A member's state as a mod sees it between its impulse and the next step."""
    velocity, spin = state.linvel, state.angvel
    for other, linear, angular in kicks:
        if other is member:
            velocity = add(velocity, scale(linear, 1 / member.mass))
            spin = add(spin, scale(angular, 1 / member.inertia))
    return BodyState(*state.pose, velocity, spin)


def _staged_touch(hit: StagedHit, states: Sequence[BodyState]) -> Touch:
    member = hit.member
    point = add_scaled(member_state(member, states).position, UP, -member.shape.radius)
    impulse, velocity = scale(UP, hit.impulse), scale(UP, -hit.closing_speed)
    return Touch(member, None, point, UP, impulse, velocity, member.friction)
