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
class _BodyPair:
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
        self,
        world: PhysicsWorld,
        game_map: GameMap,
        record: Callable[[ContactChange], None],
        matters: Callable[[Body, Body], bool] = lambda a, b: True,
    ) -> None:
        self._matters = matters
        self._world = world
        self._water = game_map.water
        self._record = record
        self._near_pairs: dict[tuple[int, int], _BodyPair] = {}
        self._pending: dict[tuple[int, int], _BodyPair] = {}
        self._wet: set[int] = set()
        world.contact_changes()  # starts the watch

    def after_step(self, before: StateOf) -> None:
        """Update the contacts. `before` gives a body's state from before the step slowed it."""
        for first, second, started in self._world.contact_changes():
            if self._matters(first.body, second.body):
                self._change(first, second, started)
        if self._pending:
            impulse_of = self._world.contact_impulse
            for near in list(self._pending.values()):
                impulse = sum([impulse_of(*pair) for pair in near.colliders])
                if impulse or near.steps:
                    self._measure(near, impulse, before)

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
        """End the contacts of a body that is about to be removed."""
        for key in [key for key in self._near_pairs if body.id in key]:
            self._end(key)
        if body.id in self._wet:
            self._wet.remove(body.id)
            self._record(ContactChange("end", "water", _label(body)))

    def _change(self, first: Collider, second: Collider, started: bool) -> None:
        pair = (first, second) if first.body.id < second.body.id else (second, first)
        key = (pair[0].body.id, pair[1].body.id)
        near = self._near_pairs.get(key)
        if started:
            if near is None:
                near = _BodyPair(pair[0].body, pair[1].body)
                self._near_pairs[key] = self._pending[key] = near
            if pair not in near.colliders:
                near.colliders.append(pair)
        elif near is not None and pair in near.colliders:
            near.colliders.remove(pair)
            if not near.colliders:
                self._end(key)

    def _measure(self, near: _BodyPair, impulse: float, before: StateOf) -> None:
        """Add this step to an impact, which the solver may spread over a few steps."""
        contacts = [self._world.contact(*pair) for pair in near.colliders]
        points = [p for contact in contacts if contact for p in contact.points if p.impulse > 0]
        a, b = near.a, near.b
        if not near.steps:
            near.closing_speed = _closing_speed(a, before(a), b, before(b), points)
        near.steps += 1
        near.impulse += impulse
        left = _closing_speed(a, a.state(), b, b.state(), points)
        if left <= _SPENT_RATIO * near.closing_speed or near.steps == _MAX_IMPACT_STEPS:
            self._begin(near)

    def _begin(self, near: _BodyPair) -> None:
        del self._pending[near.a.id, near.b.id]
        near.begun = True
        hard = near.closing_speed >= HARD_HIT_MPS
        a, b = _label(near.a), _label(near.b)
        self._record(ContactChange("begin", a, b, near.closing_speed, near.impulse, hard))

    def _end(self, key: tuple[int, int]) -> None:
        near = self._near_pairs.pop(key)
        if near.steps and not near.begun:
            self._begin(near)
        self._pending.pop(key, None)
        if near.begun:
            self._record(ContactChange("end", _label(near.a), _label(near.b)))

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
    centre = body.center_of_mass()
    return lambda point: add(state.linvel, cross(state.angvel, sub(point, centre)))


def _lowest_y(body: Body, state: BodyState) -> float:
    """The height of the lowest corner of the box around the body's first collider."""
    spec = body.colliders[0].spec
    low, high = shape_bounds(spec.shape)
    down = unrotate(compose(state.rotation, spec.rotation), DOWN)
    reach = sum(max(d * near, d * far) for d, near, far in zip(down, low, high, strict=True))
    return to_world(state.pose, spec.offset)[1] - reach
