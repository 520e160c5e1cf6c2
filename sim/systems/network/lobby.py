"""What passes between the games of a session."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct

from ....base.geometry.vectors import Pose
from ...core.system import System
from ...physics.specs import ColliderSpec

OFFLINE_ID = "0"

Values = Mapping[str, Mapping[str, Any]]
"""Published values by mod and key."""


class Roster(NamedTuple):
    active: bool
    players: tuple[str, ...]
    host: str


OFFLINE = Roster(False, (OFFLINE_ID,), OFFLINE_ID)


class SharedBody(NamedTuple):
    spawn_id: int
    colliders: tuple[ColliderSpec, ...]
    pose: Pose


class Term(NamedTuple):
    """One period in which a peer holds session authority."""

    number: int
    holder: str


class Move(NamedTuple):
    """The authority's order to teleport a peer."""

    term: int
    serial: int
    options: dict[str, Any]


class Broadcast(Struct, eq=False):
    """One player's latest state. While that stays the same, the same object is sent again."""

    fingerprints: Mapping[str, int] = {}
    """Of the mods that are running."""
    values: Values = {}
    skater: dict[str, Any] | None = None
    riding: bool = False
    """The skater is attached to a body, and so is not solid."""
    bodies: Mapping[tuple[str, str], SharedBody] = {}
    term: Term | None = None
    """From the host, the current term; from anyone else, the one they ask for."""
    moves: Mapping[str, Move] = {}


class ReceivedBroadcast(NamedTuple):
    """Another player's latest broadcast."""

    peer: str
    broadcast: Broadcast
    matching_mods: frozenset[str]
    """The mods that both run, with the same bytes."""


class PeerSystem(System):
    """A system that takes part in the exchange after each tick. Offline there is none."""

    roster = OFFLINE

    def set_roster(self, roster: Roster) -> None:
        self.roster = roster

    def send(self, broadcast: Broadcast) -> None:
        raise NotImplementedError

    def receive(self, others: list[ReceivedBroadcast]) -> None:
        raise NotImplementedError
