"""The player in API 2: `player` and `skaters`, teleports, suspension and input overrides."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ...core.system import Command, Handler, Roots, System
from .ownership import Slots
from .player import Player

if TYPE_CHECKING:
    from ...core.game import Game


class Api2Player(System):
    def __init__(self, game: "Game", player: Player) -> None:
        super().__init__(game)
        self._player = player
        self._overrides = Slots[int, float]("input action owned by another mod")

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "player_teleport": self._teleport,
            "player_suspend": self._suspend,
            "input_override": self._override,
        }

    def _teleport(self, command: Command) -> None:
        self._player.travel(command.fields["options"])

    def _suspend(self, command: Command) -> None:
        self._player.suspend(command.mod, command.fields["suspended"])

    def _override(self, command: Command) -> None:
        self._overrides.write(command.mod, command.fields["action"], command.fields["value"])
        self.game.input.overrides = self._overrides.values

    def snapshot(self, roots: Roots) -> None:
        player, peer = self._player, self.game.peer
        record, remote = player.record(), player.remote_skaters
        roots["tick"] = player.tick
        roots["player"] = record
        roots["skaters"] = lambda: _skaters({**remote, peer: record}, peer)

    def release(self, mod: str) -> None:
        self._overrides.release(mod)
        self.game.input.overrides = self._overrides.values

    def change_world(self) -> None:
        self._overrides.clear()
        self.game.input.overrides = self._overrides.values


def _skaters(records: dict[str, dict[str, Any]], local: str) -> dict[str, Any]:
    return {
        peer: {**record, "id": peer, "local": peer == local} for peer, record in records.items()
    }
