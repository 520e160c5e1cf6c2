"""Real contacts for the report: what hit what, how fast and how hard."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ....base.geometry.shapes import shape_bounds
from ....base.geometry.vectors import DOWN, Vec3, add, compose, cross, dot, sub, to_world, unrotate
from ...core.entries import ContactChange
from ...maps.game_map import GameMap
from ...physics.specs import BodyState, ContactPoint
from ...physics.world import Body, Collider, PhysicsWorld

HARD_HIT_MPS = 6.0  # the change of speed at which the game throws a rider off by default
_MAX_IMPACT_STEPS = 4
_SPENT_RATIO = 0.1
_WAKE_HEIGHT_M = 0.25  # so that a bobbing body does not splash again and again

StateOf = Callable[[Body], BodyState]


@dataclass
class _Meeting:
    """Two bodies that are within the engine's contact distance."""

    a: Body
    b: Body
    colliders: list[tuple[Collider, Collider]] = field(default_factory=list)
    closing_speed: float = 0.0
    impulse: float = 0.0
    steps: int = 0
    begun: bool = False


class ImpactTracker:
    """Reports a contact when two bodies first push on each other, not when they come near.

    A body's tag is its name in the report, or has that name as `label`.
    """

    def __init__(
        self, world: PhysicsWorld, game_map: GameMap, record: Callable[[ContactChange], None]
    ) -> None:
        self._world = world
        self._water = game_map.water
        self._record = record
        self._meetings: dict[tuple[int, int], _Meeting] = {}
        self._pending: dict[tuple[int, int], _Meeting] = {}
        self._wet: set[int] = set()
        world.contact_changes()  # starts the watch

    def after_step(self, before: StateOf) -> None:
        """`before` gives a body's state ahead of the step, which has already slowed it."""
        for first, second, started in self._world.contact_changes():
            self._change(first, second, started)
        if self._pending:
            impulse_of = self._world.contact_impulse
            for meeting in list(self._pending.values()):
                impulse = sum([impulse_of(*pair) for pair in meeting.colliders])
                if impulse or meeting.steps:
                    self._measure(meeting, impulse, before)

    def end_tick(self, states: Iterable[tuple[Body, BodyState]]) -> None:
        """Report the bodies that entered or left the map's water."""
        for body, state in states:
            was_wet = body.id in self._wet
            if self._in_water(body, state, _WAKE_HEIGHT_M if was_wet else 0.0) == was_wet:
                continue
            self._wet ^= {body.id}
            if was_wet:
                self._record(ContactChange("end", "water", _label(body)))
            else:
                self._record(
                    ContactChange(
                        "begin", "water", _label(body), max(0.0, -state.linvel[1]), 0.0, splash=True
                    )
                )

    def forget(self, body: Body) -> None:
        """`body` is about to be removed, which ends its contacts."""
        for key in [key for key in self._meetings if body.id in key]:
            self._end(key)
        if body.id in self._wet:
            self._wet.remove(body.id)
            self._record(ContactChange("end", "water", _label(body)))

    def _change(self, first: Collider, second: Collider, started: bool) -> None:
        pair = (first, second) if first.body.id < second.body.id else (second, first)
        key = (pair[0].body.id, pair[1].body.id)
        meeting = self._meetings.get(key)
        if started:
            if meeting is None:
                meeting = _Meeting(pair[0].body, pair[1].body)
                self._meetings[key] = self._pending[key] = meeting
            if pair not in meeting.colliders:
                meeting.colliders.append(pair)
        elif meeting is not None and pair in meeting.colliders:
            meeting.colliders.remove(pair)
            if not meeting.colliders:
                self._end(key)

    def _measure(self, meeting: _Meeting, impulse: float, before: StateOf) -> None:
        """The solver may spread one impact over a few steps, so add them up."""
        contacts = [self._world.contact(*pair) for pair in meeting.colliders]
        points = [p for contact in contacts if contact for p in contact.points if p.impulse > 0]
        a, b = meeting.a, meeting.b
        if not meeting.steps:
            meeting.closing_speed = _closing_speed(a, before(a), b, before(b), points)
        meeting.steps += 1
        meeting.impulse += impulse
        left = _closing_speed(a, a.state(), b, b.state(), points)
        if left <= _SPENT_RATIO * meeting.closing_speed or meeting.steps == _MAX_IMPACT_STEPS:
            self._begin(meeting)

    def _begin(self, meeting: _Meeting) -> None:
        del self._pending[meeting.a.id, meeting.b.id]
        meeting.begun = True
        hard = meeting.closing_speed >= HARD_HIT_MPS
        a, b = _label(meeting.a), _label(meeting.b)
        self._record(ContactChange("begin", a, b, meeting.closing_speed, meeting.impulse, hard))

    def _end(self, key: tuple[int, int]) -> None:
        meeting = self._meetings.pop(key)
        if meeting.steps and not meeting.begun:
            self._begin(meeting)
        self._pending.pop(key, None)
        if meeting.begun:
            self._record(ContactChange("end", _label(meeting.a), _label(meeting.b)))

    def _in_water(self, body: Body, state: BodyState, margin: float) -> bool:
        x, y, z = state.position
        for water in self._water:
            if water.contains((x, water.level, z)) and y >= water.low[1]:
                return _lowest_y(body, state) <= water.level + margin
        return False


def _label(body: Body) -> str:
    return getattr(body.tag, "label", body.tag)


def _closing_speed(
    a: Body, state_a: BodyState, b: Body, state_b: BodyState, points: list[ContactPoint]
) -> float:
    of_a, of_b = _velocity_field(a, state_a), _velocity_field(b, state_b)
    return max([0.0, *(dot(sub(of_a(p.point), of_b(p.point)), p.normal) for p in points)])


def _velocity_field(body: Body, state: BodyState) -> Callable[[Vec3], Vec3]:
    center = body.center_of_mass()
    return lambda point: add(state.linvel, cross(state.angvel, sub(point, center)))


def _lowest_y(body: Body, state: BodyState) -> float:
    """The height of the lowest corner of the box around the body's first collider."""
    spec = body.colliders[0].spec
    low, high = shape_bounds(spec.shape)
    down = unrotate(compose(state.rotation, spec.rotation), DOWN)
    reach = sum(max(d * near, d * far) for d, near, far in zip(down, low, high, strict=True))
    return to_world(state.pose, spec.offset)[1] - reach
