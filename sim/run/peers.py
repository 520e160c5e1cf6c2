"""The two kinds of player in a session: one with a game, and one that a test plays by hand."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from msgspec.structs import astuple, replace

from ...base.errors import SkatemodError
from ...game.codes.sim import PEER_MOD_DIFFERS
from ...game.sdk.values import ArgumentError
from ..core.commands import CallSite
from ..games.game import SimGame
from ..systems.network.lobby import Broadcast, PeerSystem, ReceivedBroadcast, Roster


class GamePeer:
    """Sends and receives the broadcasts of a player who has a game."""

    def __init__(self, game: SimGame) -> None:
        self.game = game
        self._systems = [system for system in game.systems if isinstance(system, PeerSystem)]
        self._sent = Broadcast()
        self._running: list[str] = []
        self._shown: dict[str, int] = {}
        """The fingerprints of the mods that were running at the last `send`."""
        self._received: tuple[object, ...] = ()
        """What the last `receive` depended on. With the same again, nothing would change."""

    @cached_property
    def fingerprints(self) -> dict[str, int]:
        return {mod: run.package.fingerprint() for mod, run in self.game.mods.items()}

    def set_roster(self, roster: Roster) -> None:
        self._received = ()
        for system in self._systems:
            system.set_roster(roster)

    def send(self) -> Broadcast:
        if (running := self.game.running) != self._running:
            self._running = running
            self._shown = {mod: self.fingerprints[mod] for mod in running}
        broadcast = Broadcast(self._shown)
        for system in self._systems:
            system.send(broadcast)
        if astuple(broadcast) != astuple(self._sent) or broadcast.values is not self._sent.values:
            self._sent = broadcast
        return self._sent

    def receive(self, latest: Mapping[str, Broadcast]) -> None:
        inputs = (latest, self._sent, self.game.map_field, self.game.running)
        if inputs == self._received:
            return
        self._received, running = inputs, self.game.running
        others = [
            ReceivedBroadcast(peer, broadcast, self._matching_mods(peer, broadcast, running))
            for peer, broadcast in latest.items()
            if peer != self.game.peer
        ]
        for system in self._systems:
            system.receive(others)

    def _matching_mods(self, peer: str, broadcast: Broadcast, running: list[str]) -> frozenset[str]:
        matching = []
        for mod in running:
            theirs = broadcast.fingerprints.get(mod)
            if theirs == self.fingerprints[mod]:
                matching.append(mod)
            elif theirs is not None:
                message = f"peer {peer} has other files in this mod, so the two share nothing"
                self.game.reporter.warn(PEER_MOD_DIFFERS, message, CallSite(mod))
        return frozenset(matching)


class ScriptedPeer:
    """A player who runs no Lua. They are in the roster, and silent until told what to send."""

    def __init__(self, id: str, like: GamePeer, skater: Mapping[str, Any]) -> None:
        self.id = id
        self._like = like
        self._standing_skater = skater
        self._broadcast = Broadcast(like.fingerprints)

    def publish(self, key: str, value: object, mod: str | None = None) -> None:
        """As `sdk.net.publish` in `mod`, which may be left out if there is only one."""
        mods = list(self._like.game.mods)
        if mod is None and len(mods) == 1:
            mod = mods[0]
        if mod is None or mod not in mods:
            raise SkatemodError("say which mod publishes", f"use one of {', '.join(mods)}")
        try:
            _, fields = self._like.game.sdk.binder("net.publish")([key, value])
        except ArgumentError as error:
            raise SkatemodError(f"cannot publish {key!r}: {error.message}", error.help) from error
        values = {**self._broadcast.values.get(mod, {}), key: fields["value"]}
        kept = {name: each for name, each in values.items() if each is not None}
        self._broadcast = replace(self._broadcast, values={**self._broadcast.values, mod: kept})

    def set_skater(self, **fields: Any) -> None:
        """Appear in `skaters`, with these fields of `sdk.player.read()` changed."""
        skater = self._broadcast.skater or self._standing_skater
        for name, value in fields.items():
            if name not in self._standing_skater:
                known = ", ".join(sorted(self._standing_skater))
                raise SkatemodError(f"a skater has no field {name!r}", f"it has {known}")
            if not _is_like(value, example := self._standing_skater[name]):
                raise SkatemodError(
                    f"a skater's {name} cannot be {value!r}", f"give a value like {example!r}"
                )
        self._broadcast = replace(self._broadcast, skater={**skater, **fields})

    def send(self) -> Broadcast:
        return self._broadcast


def _is_like(value: object, example: object) -> bool:
    if isinstance(example, list | tuple):
        return (
            isinstance(value, list | tuple)
            and len(value) == len(example)
            and all(map(_is_like, value, example))
        )
    if isinstance(example, float):
        return isinstance(value, int | float) and math.isfinite(value)
    if example is None:  # the name of a grind
        return value is None or isinstance(value, str)
    return type(value) is type(example)
