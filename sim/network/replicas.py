"""Other players' skaters and bodies in this game. Only shapes and poses travel."""

from typing import TYPE_CHECKING, NamedTuple

from ...game.geometry.shapes import Capsule
from ...game.geometry.vectors import from_heading
from ..dynamics.mod_body import SKATER_GROUP, StandIn
from ..dynamics.system import Dynamics
from ..physics.specs import ColliderSpec
from ..skater.player import Player
from .lobby import Broadcast, Heard, PeerSystem, SharedBody

if TYPE_CHECKING:
    from ..host.game import Game

MAX_BODIES_PER_PEER = 32
_SKATER = (
    ColliderSpec(
        Capsule(radius=0.3, half_height=0.6), offset=(0.0, 0.9, 0.0), membership=SKATER_GROUP
    ),
)


class _Replica(NamedTuple):
    source: SharedBody
    stand_in: StandIn


class Replicas(PeerSystem):
    def __init__(self, game: "Game") -> None:
        super().__init__(game)
        self._replicas: dict[str, _Replica] = {}

    def connect(self) -> None:
        self._dynamics = self.game.system(Dynamics)
        self._player = self.game.system(Player)

    def send(self, broadcast: Broadcast) -> None:
        broadcast.skater = self._player.record()
        broadcast.riding = self._player.carried
        bodies = sorted(self._dynamics.bodies.items())
        broadcast.bodies = {
            name: SharedBody(body.id, body.colliders, body.pose)
            for name, body in bodies[:MAX_BODIES_PER_PEER]
        }
        for (mod, _), _ in bodies[MAX_BODIES_PER_PEER:]:
            self.game.warn(
                "bodies-not-replicated",
                f"other players get only {MAX_BODIES_PER_PEER} of a player's bodies",
                mod=mod,
            )

    def receive(self, others: list[Heard]) -> None:
        skaters = {}
        wanted: dict[str, SharedBody] = {}
        for peer, broadcast, matching in others:
            if skater := broadcast.skater:
                skaters[peer] = skater
                if not skater["suspended"] and not broadcast.riding:
                    pose = (skater["position"], from_heading(skater["heading"]))
                    wanted[f"@{peer}"] = SharedBody(0, _SKATER, pose)
            for (mod, key), body in broadcast.bodies.items():
                if mod in matching:
                    wanted[f"@{peer}:{mod}/{key}"] = body
        if skaters != self._player.remote_skaters:
            self._player.remote_skaters = skaters
        self._mirror(wanted)

    def _mirror(self, wanted: dict[str, SharedBody]) -> None:
        for label, (source, stand_in) in list(self._replicas.items()):
            body = wanted.get(label)
            if not body or body.spawn_id != source.spawn_id or body.colliders != source.colliders:
                self._dynamics.remove_stand_in(stand_in)
                del self._replicas[label]
            elif body.pose != source.pose:
                self._dynamics.move_stand_in(stand_in, body.pose)
                self._replicas[label] = _Replica(body, stand_in)
        for label, body in wanted.items():
            if label not in self._replicas:
                stand_in = self._dynamics.add_stand_in(body.colliders, body.pose, label)
                self._replicas[label] = _Replica(body, stand_in)

    def change_world(self) -> None:
        self._replicas.clear()
        self._player.remote_skaters = {}
