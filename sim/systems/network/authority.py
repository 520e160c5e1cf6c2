"""`sdk.session`: who may move other players. The host confirms every change of authority."""

from collections.abc import Mapping
from typing import Any

from ....game.codes.sim import SESSION_TELEPORT_DROPPED
from ....game.errors import Refusal
from ...core.commands import Command, Handler
from ...core.host import Host
from ..skater.player import Player
from .lobby import Broadcast, Move, PeerSystem, ReceivedBroadcast, Roster, Term


class Authority(PeerSystem):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._moves_sent = 0
        self._last_obeyed: dict[str, int] = {}
        self._start_over()

    def _start_over(self) -> None:
        self._asked: Term | None = None
        self._begin(Term(0, self.roster.host))

    def _begin(self, term: Term) -> None:
        self.term = term
        self._moves: dict[str, Move] = {}
        if self._asked and self._asked.number <= term.number:
            self._asked = None
        self._build_field()

    @property
    def _is_host(self) -> bool:
        return self.roster.host == self.host.peer

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "session_claim": self._claim,
            "session_transfer": self._transfer,
            "session_teleport": self._teleport,
        }

    def _claim(self, command: Command) -> None:
        if not self._is_host:
            self._require_authority("session authority is held by another player")
        self._hand_to(self.host.peer)

    def _transfer(self, command: Command) -> None:
        self._require_authority("only session authority can transfer control")
        self._hand_to(self._connected(command.fields["peer"]))

    def _teleport(self, command: Command) -> None:
        self._require_authority("only session authority can relocate other players")
        peer, options = self._connected(command.fields["peer"]), command.fields["options"]
        if peer == self.host.peer:
            self.host.system(Player).travel(options)
        else:
            self._moves_sent += 1
            self._moves = {**self._moves, peer: Move(self.term.number, self._moves_sent, options)}

    def _require_authority(self, refusal: str) -> None:
        if self.term.holder != self.host.peer:
            raise Refusal(refusal, f"peer {self.term.holder} has it; see sdk.session.info()")

    def _connected(self, peer: str) -> str:
        if peer not in self.roster.players:
            raise Refusal(
                "target player is not connected",
                f"there is no peer {peer!r}; connected: {', '.join(self.roster.players)}",
            )
        return peer

    def _hand_to(self, peer: str) -> None:
        following = Term(self.term.number + 1, peer)
        if self._is_host:
            self._begin(following)
        else:
            self._asked = following

    def _obey(self, peer: str, options: Mapping[str, Any]) -> None:
        try:
            self.host.system(Player).travel(options)
        except Refusal:
            self.reporter.warn(
                SESSION_TELEPORT_DROPPED,
                f"the game drops this teleport from peer {peer}, as an earlier one is still waiting"
                " for the player, who may be attached or suspended",
            )

    def set_roster(self, roster: Roster) -> None:
        new_host = roster.host != self.roster.host
        super().set_roster(roster)
        self._moves = {peer: move for peer, move in self._moves.items() if peer in roster.players}
        if new_host:
            self._start_over()
        elif self._is_host and self.term.holder not in roster.players:
            self._hand_to(self.host.peer)
        self._build_field()

    def send(self, broadcast: Broadcast) -> None:
        broadcast.term = self.term if self._is_host else self._asked
        broadcast.moves = self._moves

    def receive(self, others: list[ReceivedBroadcast]) -> None:
        for peer, broadcast, _ in others:
            if broadcast.term and self._accepts(peer, broadcast.term):
                self._begin(broadcast.term)
        for peer, broadcast, _ in others:
            move = broadcast.moves.get(self.host.peer)
            current = move and Term(move.term, peer) == self.term
            if move and current and move.serial > self._last_obeyed.get(peer, 0):
                self._last_obeyed[peer] = move.serial
                self._obey(peer, move.options)

    def _accepts(self, sender: str, term: Term) -> bool:
        if term.holder not in self.roster.players:
            return False
        if self._is_host:
            return sender == self.term.holder and term.number == self.term.number + 1
        return sender == self.roster.host and term != self.term

    def _build_field(self) -> None:
        self.host.standing["session"] = {
            "active": self.roster.active,
            "local_id": self.host.peer,
            "is_host": self._is_host,
            "players": self.roster.players,
            "authority": self.term.holder,
        }

    def change_world(self) -> None:
        self._start_over()
