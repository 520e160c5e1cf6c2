"""The games of all players in a run, and the network between them."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from ...base.errors import SkatemodError
from ...project.mod import Mod
from ..core.journal import Journal
from ..core.options import GameOptions
from ..games.game import SimGame
from ..games.start import new_game
from ..systems.network.lobby import OFFLINE_ID, Broadcast, Roster
from ..systems.skater.player import Player
from .peers import GamePeer, ScriptedPeer

MAX_PLAYERS = 10
_MAX_DELAY_TICKS = 10**9
_NETWORK_STAND_IN = {
    1: "network: published values arrive after a fixed delay and none is lost; other players' "
    "skaters, vehicles and cubes are not simulated",
    2: "network: state arrives after a fixed delay and none is lost; other skaters are capsules",
}


class Session:
    """Steps every player's game, and passes their broadcasts on.

    A single player is offline, as peer "0". Several are peers "1", "2"... unless `peer_ids` names
    them, and the first is the host.
    """

    def __init__(
        self, mods: Sequence[Mod], options: GameOptions, peer_ids: Sequence[str] | None = None
    ) -> None:
        players = options.peers if peer_ids is None else len(peer_ids)
        if not 1 <= players <= MAX_PLAYERS:
            raise SkatemodError(f"there cannot be {players} players", f"use 1 to {MAX_PLAYERS}")
        if not 0 <= options.net_delay <= _MAX_DELAY_TICKS:
            raise SkatemodError(
                f"the network delay cannot be {options.net_delay}",
                f"use 0 to {_MAX_DELAY_TICKS:,} ticks",
            )
        self.journal = Journal()
        self.tick = 0
        self.games: dict[str, SimGame] = {}
        """The game of each player who is connected, scripted ones apart."""
        self.mods = mods
        self.observers: list[Callable[[], None]] = []
        """Each is called when every game has run a tick."""
        self._options = replace(options, peers=players)
        self._peers: dict[str, GamePeer | ScriptedPeer] = {}
        self._in_flight: dict[str, deque[Broadcast]] = {}
        self._used_ids: list[str] = []
        self._game_listeners: list[Callable[[SimGame], None]] = []
        self._online = players > 1 or peer_ids is not None
        for peer in peer_ids or [None] * players:
            self._add_game(self._new_id(peer) if self._online else OFFLINE_ID, mods)
        self.host = next(iter(self.games.values()))
        """The host's game. While a scripted peer hosts, that of the last host who had one."""
        self.host_id = self.host.peer
        self._standing_skater = self.host.system(Player).record()
        self._announce_roster()

    @property
    def players(self) -> list[str]:
        return sorted(self._peers, key=int)

    def for_each_game(self, listener: Callable[[SimGame], None]) -> None:
        """Call `listener` with each game, now or when it joins, before its mods load."""
        self._game_listeners.append(listener)
        for game in self.games.values():
            listener(game)

    def start(self) -> None:
        """Load the mods. The constructor does not, so that a mod that hangs here gets a report."""
        for game in self.games.values():
            game.start()

    def step(self) -> None:
        self.tick += 1
        for game in self.games.values():
            game.step()
        if self._online:
            self._exchange()
        for observer in self.observers:
            observer()

    def run(self, ticks: int) -> None:
        for _ in range(ticks):
            self.step()

    def settle(self) -> None:
        for game in self.games.values():
            game.settle()

    def change_map(self, spec: str) -> None:
        """Take every player, and those who join later, to another map."""
        for game in self.games.values():
            game.change_map(spec)
        self._options = replace(self._options, map=spec)
        for in_flight in self._in_flight.values():
            in_flight.clear()

    def replace_mod(self, mod: Mod) -> None:
        """Give every player other files for a loaded mod. It runs them once it is reloaded."""
        self.mods = [mod if known.manifest.id == mod.manifest.id else known for known in self.mods]
        for peer, game in self.games.items():
            game.replace_package(mod)
            self._peers[peer] = GamePeer(game)  # with the new fingerprint
        self._announce_roster()

    def join(
        self,
        peer: str | None = None,
        mods: Sequence[Mod] | None = None,
        prepare: Callable[[SimGame], None] = lambda game: None,
    ) -> SimGame:
        """Add a player with the session's mods, or their own. `prepare` runs before those load."""
        peer = self._new_id(peer)
        game = self._add_game(peer, mods or self.mods)
        self._go_online()
        for listener in (prepare, *self._game_listeners):
            listener(game)
        game.start(self.tick)
        return game

    def join_scripted(self, peer: str | None = None) -> ScriptedPeer:
        peer = self._new_id(peer)
        skater = {**self._standing_skater, "name": f"Player {len(self._used_ids) + 1}"}
        scripted = ScriptedPeer(peer, GamePeer(self.host), skater)
        self._connect(peer, scripted)
        self._go_online()
        return scripted

    def leave(self, peer: str) -> None:
        """Disconnect a player. If it is the host, whoever has been here longest takes over."""
        self._require(peer)
        if list(self.games) == [peer]:
            raise SkatemodError(f"peer {peer} cannot leave", "theirs is the last game running")
        del self._peers[peer], self._in_flight[peer]
        self.games.pop(peer, None)
        if self.host.peer == peer:
            self.host = next(iter(self.games.values()))
        self.change_host(next(iter(self._peers)) if peer == self.host_id else self.host_id)
        self._deliver()

    def change_host(self, peer: str) -> None:
        self._require(peer)
        self.host_id = peer
        self.host = self.games.get(peer, self.host)
        self._announce_roster()

    def _require(self, peer: str) -> None:
        if peer not in self._peers:
            raise SkatemodError(
                f"there is no peer {peer!r}", f"connected: {', '.join(self.players)}"
            )

    def _new_id(self, peer: str | None) -> str:
        if len(self._peers) >= MAX_PLAYERS:
            raise SkatemodError(f"a session holds {MAX_PLAYERS} players", "let one leave first")
        if peer is None:
            return next(str(n) for n in count(1) if str(n) not in self._used_ids)
        if not re.fullmatch("[1-9][0-9]{0,19}", peer) or int(peer) >= 2**64:
            raise SkatemodError(
                f"{peer!r} is not a peer id", f"use a whole number from 1 to {2**64 - 1}, as text"
            )
        if peer in self._used_ids:
            raise SkatemodError(f"the peer id {peer} is taken", "each connection gets a new id")
        return peer

    def _add_game(self, peer: str, mods: Sequence[Mod]) -> SimGame:
        # Real games share no random numbers, so a mod that counts on that must fail here too.
        seed = self._options.seed + len(self._used_ids)
        game = new_game(mods, replace(self._options, seed=seed), self.journal, peer)
        if self.games and game.build.api != next(iter(self.games.values())).build.api:
            raise SkatemodError("the players' mods are for different APIs", "use mods of one API")
        if self._options.peers > 1:
            game.reporter.peer = peer
        if peer != OFFLINE_ID:
            game.system(Player).name = f"Player {len(self._used_ids) + 1}"
        self.games[peer] = game
        self._connect(peer, GamePeer(game))
        return game

    def _connect(self, peer: str, player: GamePeer | ScriptedPeer) -> None:
        self._peers[peer] = player
        self._in_flight[peer] = deque(maxlen=self._options.net_delay + 1)
        self._used_ids.append(peer)

    def _go_online(self) -> None:
        self._online = True
        for game in self.games.values():
            game.reporter.peer = game.peer
        self._announce_roster()

    def _announce_roster(self) -> None:
        roster = Roster(self._online, tuple(self.players), self.host_id)
        for player in self._peers.values():
            if isinstance(player, GamePeer):
                player.set_roster(roster)
        if self._online:
            self.host.reporter.approximate(_NETWORK_STAND_IN[self.host.build.api])

    def _exchange(self) -> None:
        for peer, player in self._peers.items():
            self._in_flight[peer].append(player.send())
        self._deliver()

    def _deliver(self) -> None:
        arrived = {peer: q[0] for peer, q in self._in_flight.items() if len(q) == q.maxlen}
        for player in self._peers.values():
            if isinstance(player, GamePeer):
                player.receive(arrived)
