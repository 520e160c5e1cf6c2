"""The snapshot's `engine`, the catalogs and the graph gates."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ....game.sdk.api2.world import ENGINE_SYSTEMS
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import SnapshotFields, System
from .anatomy import HOSTED
from .graphs import Gate, Graphs, Visit
from .player import Player
from .tricks.catalog import scoring_catalog

_APPROXIMATION = (
    "graphs and scoring: small catalogs of the right shape, whose names and indices are not the"
    " game's"
)


class EngineAccess(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._player = host.system(Player)
        self.catalogs: dict[str, Callable[[str], object]] = {}
        """The catalogs of later builds. Each gets what follows the `:` after its name."""
        host.reads.on_first("engine", partial(host.reporter.approximate, _APPROXIMATION))

    def handlers(self) -> Mapping[str, Handler]:
        return {"engine_inspect": self._inspect, "graph_gate": self._gate}

    def _inspect(self, command: Command) -> object:
        name, _, detail = command.fields["system"].partition(":")
        if name in self.catalogs:
            return self.catalogs[name](detail)
        self.reporter.approximate(_APPROXIMATION)
        graphs = self._player.skater.graphs
        return graphs.catalog() if name == "graphs" else scoring_catalog()

    def _gate(self, command: Command) -> None:
        self.reporter.approximate(_APPROXIMATION)
        fields = command.fields
        gate = fields["graph"], fields["target"], fields["index"]
        self._player.skater.graphs.set_gate(command.mod, gate, fields["enabled"])
        self._player.wake()

    def snapshot(self, fields: SnapshotFields) -> None:
        graphs = self._player.skater.graphs
        fields["engine"] = partial(_engine, self._player.tick, graphs.visits, graphs.gates.values)

    def release(self, mod: str) -> None:
        self._player.skater.graphs.gates.release(mod)


def _engine(tick: int, visits: dict[str, Visit], gates: dict[Gate, bool]) -> dict[str, Any]:
    graphs = Graphs()
    graphs.visits, graphs.gates.values = visits, gates
    return {
        "systems": ENGINE_SYSTEMS,
        "animation": {"tick": tick, "pose_generation": tick, "bone_count": len(HOSTED)},
        "graphs": graphs.snapshot_field(tick),
    }
