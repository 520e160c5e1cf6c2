"""Other players' skaters in the mods' physics world."""

from collections.abc import Mapping
from typing import Any

from ....base.geometry.shapes import Capsule
from ....base.geometry.vectors import ZERO, from_heading
from ...physics.specs import ALL_GROUPS, BodySpec, ColliderSpec
from ...physics.world import PhysicsWorld
from .mod_body import SKATER_GROUP, Replica

SkaterRecords = Mapping[str, Mapping[str, Any]]
"""By peer, the fields of `sdk.player.read()`."""

_CAPSULE = ColliderSpec(
    Capsule(radius=0.3, half_height=0.6),
    offset=(0.0, 0.9, 0.0),
    mass=78.0,
    membership=SKATER_GROUP,
    filter=ALL_GROUPS & ~SKATER_GROUP,
)
_BODY = BodySpec("dynamic", (_CAPSULE,), ccd=True, gravity_scale=0.0)


class RemoteSkaters:
    """A weightless capsule for each skater, which yields to what hits it during a step.

    As in the game, each tick puts it back where its owner says, and the owner never feels a push.
    """

    def __init__(self, world: PhysicsWorld) -> None:
        self.ids: set[int] = set()
        """Of every capsule so far. The game leaves them out of its lists of contacts."""
        self.capsules: dict[str, Replica] = {}
        self._world = world
        self._placed: SkaterRecords = {}

    def place(self, skaters: SkaterRecords) -> list[Replica]:
        """Move the capsules to `skaters`. Returns those to remove, whose skater has gone."""
        for peer, skater in skaters.items():
            if peer not in self.capsules:
                self.capsules[peer] = Replica(self._world.add_body(_BODY), f"@{peer}")
                self.ids.add(self.capsules[peer].body.id)
            body = self.capsules[peer].body
            placed = self._placed.get(peer) is skater
            if not (placed and body.is_sleeping()):
                _reset(self.capsules[peer], skater, placed)
        self._placed = skaters
        return [self.capsules.pop(peer) for peer in list(self.capsules) if peer not in skaters]


def _reset(capsule: Replica, skater: Mapping[str, Any], placed: bool) -> None:
    body, position, velocity = capsule.body, tuple(skater["position"]), tuple(skater["velocity"])
    state = body.state()
    if placed and (state.position, state.linvel, state.angvel) == (position, velocity, ZERO):
        return  # setting it again would keep it awake
    body.set_pose(position, from_heading(skater["heading"]))
    body.set_linvel(velocity)
    body.set_angvel(ZERO)
