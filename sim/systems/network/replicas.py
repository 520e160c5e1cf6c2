"""Other players' skaters and bodies in this game. Of a body, only shape and pose travel."""

import math
from dataclasses import replace
from typing import NamedTuple

from ....game.codes.sim import BODIES_NOT_REPLICATED, PEER_BODIES_OVERLAP
from ...core.commands import CallSite
from ...core.host import Host
from ..dynamics.mod_body import ModBody, Replica
from ..dynamics.system import Dynamics
from ..skater.player import Player
from .lobby import Broadcast, PeerSystem, ReceivedBroadcast, SharedBody

MAX_BODIES_PER_PEER = 32
_SAME_SPOT_M = 0.25
_CLEAR_OF_TWIN_M = 5.0


class _Copy(NamedTuple):
    source: SharedBody
    replica: Replica
    twin: ModBody | None
    """This player's own body, spawned on the same spot. The copy is a sensor until they part."""


class Replicas(PeerSystem):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._copies: dict[str, _Copy] = {}
        self._dynamics = host.system(Dynamics)
        self._player = host.system(Player)

    def send(self, broadcast: Broadcast) -> None:
        broadcast.skater = self._player.record()
        broadcast.riding = self._player.carried
        if not self._dynamics.bodies:
            return
        bodies = sorted(self._dynamics.bodies.items())
        broadcast.bodies = {
            name: SharedBody(body.id, body.colliders, body.pose)
            for name, body in bodies[:MAX_BODIES_PER_PEER]
        }
        for (mod, _), _ in bodies[MAX_BODIES_PER_PEER:]:
            self.reporter.warn(
                BODIES_NOT_REPLICATED,
                f"other players get only {MAX_BODIES_PER_PEER} of a player's bodies",
                CallSite(mod),
            )

    def receive(self, others: list[ReceivedBroadcast]) -> None:
        skaters, solid = {}, {}
        wanted: dict[str, SharedBody] = {}
        for peer, broadcast, matching in others:
            if skater := broadcast.skater:
                skaters[peer] = skater
                if not skater["suspended"] and not broadcast.riding:
                    solid[peer] = skater
            for (mod, key), body in broadcast.bodies.items():
                if mod in matching:
                    wanted[f"@{peer}:{mod}/{key}"] = body
        if skaters != self._player.remote_skaters:
            self._player.remote_skaters = skaters
        self._dynamics.remote_skaters = solid
        self._mirror(wanted)

    def _mirror(self, wanted: dict[str, SharedBody]) -> None:
        for label, (source, replica, twin) in list(self._copies.items()):
            body = wanted.get(label)
            if not body or body.spawn_id != source.spawn_id:
                self._remove(label)
                continue
            parted = twin and (
                twin.removed or math.dist(twin.position, body.pose[0]) > _CLEAR_OF_TWIN_M
            )
            if parted or body.colliders != source.colliders:
                self._remove(label)
                self._add(label, body, None if parted else twin)
            elif body.pose != source.pose:
                self._dynamics.move_replica(replica, body.pose)
                self._copies[label] = _Copy(body, replica, twin)
        for label, body in wanted.items():
            if label not in self._copies:
                self._add(label, body, self._twin_of(label, body))

    def _add(self, label: str, body: SharedBody, twin: ModBody | None) -> None:
        colliders = body.colliders
        if twin:
            colliders = tuple(replace(collider, sensor=True) for collider in colliders)
        replica = self._dynamics.add_replica(colliders, body.pose, label)
        self._copies[label] = _Copy(body, replica, twin)

    def _remove(self, label: str) -> None:
        self._dynamics.remove_replica(self._copies.pop(label).replica)

    def _twin_of(self, label: str, body: SharedBody) -> ModBody | None:
        """The local body that was spawned on the same spot as this copy, if any.

        The games run in step, so two such bodies would push each other one way, ever faster.
        """
        mod, _, key = label.partition(":")[2].partition("/")
        own = self._dynamics.find(mod, key)
        if own is None or own.kind != "dynamic" or own.sensor:
            return None
        if math.dist(own.description["position"], body.pose[0]) > _SAME_SPOT_M:
            return None
        self.reporter.approximate(
            "bodies that players spawn on one spot pass through each other until they are "
            f"{_CLEAR_OF_TWIN_M:g} m apart"
        )
        self.reporter.warn(
            PEER_BODIES_OVERLAP,
            "another player spawns this body on the same spot, and in the game the two would "
            "collide. Spawn it on the host alone, or give each player a place of their own",
            own.placed_by,
        )
        return own

    def change_world(self) -> None:
        self._copies.clear()
        self._player.remote_skaters = {}
