"""Keeping track of which actors are in the scene."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from ...base.geometry.vectors import Pose, Vec3, to_local
from ..physics.world import Body, PhysicsWorld
from .replay import Actor, Take
from .tracks import Reel

MAX_ACTORS = 4000
_MAX_TOUCHES = 12
_SHOWN, _HIDDEN = (1,), (0,)


class Cast:
    """An actor is visible in just those samples in which `show` asks for it."""

    def __init__(self, most_bytes: int) -> None:
        self.take = Take(Reel(most_bytes))
        self.overflowed = False
        self._actors: dict[Hashable, Actor] = {}
        self._before: set[Actor] = set()
        self._now: set[Actor] = set()

    def begin(self, tick: int) -> None:
        self.take.reel.tick = self.take.ticks = tick

    def show(
        self,
        name: str,
        identity: Hashable = None,
        look: Callable[[], Any] = lambda: None,
        parent: Actor | None = None,
    ) -> Actor:
        """The actor with this name, `identity` and parent. `look` is asked only for a new one."""
        actor = self._actors.get((name, identity, parent))
        if actor is None:
            if len(self._actors) >= MAX_ACTORS:
                self.overflowed = True
                return Actor(Reel(0), name, None, None)
            actor = Actor(self.take.reel, name, look(), parent)
            self._actors[name, identity, parent] = actor
            self.take.actors.append(actor)
        self._now.add(actor)
        return actor

    def end(self) -> None:
        if self._now != self._before:
            for actor in self._now ^ self._before:
                actor.tracks["shown"].put(_SHOWN if actor in self._now else _HIDDEN)
        self._before, self._now = self._now, set()
        self.take.reel.thin_if_full()


def pressed_points(world: PhysicsWorld, body: Body) -> list[Vec3]:
    contacts = (contact for collider in body.colliders for contact in world.contacts(collider))
    return [at.point for contact in contacts for at in contact.points if at.impulse > 0]


def put_touches(actor: Actor, pose: Pose, points: Iterable[Vec3]) -> None:
    """Whole centimetres in the actor's frame, where a steady contact stays the same."""
    local = [to_local(pose, point) for point in points][:_MAX_TOUCHES]
    actor.tracks["touches"].put([round(value, 2) for point in local for value in point])
