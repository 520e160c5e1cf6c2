"""The snapshot's `engine`, the catalogs and the graph gates."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from ....game.sdk.api2.world import ENGINE_SYSTEMS
from ...core.system import Command, Handler, Roots, System
from . import stand_ins
from .anatomy import HOSTED
from .player import Player
from .scoring import scoring_catalog

if TYPE_CHECKING:
    from ...core.game import Game


class EngineAccess(System):
    def __init__(self, game: "Game", player: Player) -> None:
        super().__init__(game)
        self._player = player
        game.on_first_read("engine", partial(game.approximate, stand_ins.CATALOGS))

    def handlers(self) -> Mapping[str, Handler]:
        return {"engine_inspect": self._inspect, "graph_gate": self._gate}

    def _inspect(self, command: Command) -> object:
        self.game.approximate(stand_ins.CATALOGS)
        graphs = self._player.skater.graphs
        return graphs.catalog() if command.fields["system"] == "graphs" else scoring_catalog()

    def _gate(self, command: Command) -> None:
        self.game.approximate(stand_ins.CATALOGS)
        fields = command.fields
        gate = fields["graph"], fields["target"], fields["index"]
        self._player.skater.graphs.set_gate(command.mod, gate, fields["enabled"])
        self._player.wake()

    def snapshot(self, roots: Roots) -> None:
        roots["engine"] = self._root

    def _root(self) -> dict[str, Any]:
        tick = self._player.tick
        return {
            "systems": ENGINE_SYSTEMS,
            "animation": {"tick": tick, "pose_generation": tick, "bone_count": len(HOSTED)},
            "graphs": self._player.skater.graphs.root(tick),
        }

    def release(self, mod: str) -> None:
        self._player.skater.graphs.gates.release(mod)
