"""`sdk.world`: tuning patches and copies of props, kept as state."""

from collections.abc import Mapping
from typing import Any, ClassVar

from ....core.commands import Command, Handler
from ....core.host import Host
from ...skater.engine import EngineAccess
from ..presentation.slots import Limit
from .kept import Kept, KeptState

PROPS = Limit("props", "world_spawn_prop: prop limit reached", 64, 256)
_PROPS_STAND_IN = "props: the map has none, so every prop id is accepted and a copy does not move"
_TUNING_STAND_IN = (
    "world tuning: it is checked and kept, but changes nothing; reading it gives only what mods set"
)


def first_writer_wins(patches: list[dict[str, Any]]) -> dict[str, Any]:
    """One table with the fields of all the patches, at any depth."""
    merged: dict[str, Any] = {}
    for patch in patches:
        for name, value in patch.items():
            if isinstance(value, dict) and isinstance(merged.get(name), dict):
                merged[name] = first_writer_wins([merged[name], value])
            else:
                merged.setdefault(name, value)
    return merged


class LivingWorld(KeptState):
    family = "living_world"
    KEPT: ClassVar = {"world_set_tuning": Kept("world_tuning", "{domain}", "patch")}
    SURVIVES_MAP_CHANGE = False

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._props = self.sections["props"] = self.slots(PROPS)
        host.system(EngineAccess).catalogs["world_tuning"] = self._tuning

    def handlers(self) -> Mapping[str, Handler]:
        moves = ("world_reset_prop", "world_upright_prop", "world_reset_moved_props")
        return {
            "world_set_tuning": self._set_tuning,
            "world_spawn_prop": self._spawn,
            "world_remove_prop": lambda c: self._props.remove(c.mod, c.fields["key"]),
            **dict.fromkeys(moves, lambda command: self.reporter.approximate(_PROPS_STAND_IN)),
        }

    def _set_tuning(self, command: Command) -> None:
        self.reporter.approximate(_TUNING_STAND_IN)
        self.keep(command)

    def _tuning(self, domain: str) -> object:
        self.reporter.approximate(_TUNING_STAND_IN)
        return first_writer_wins(
            [p for _, key, p in self.sections["world_tuning"] if key == domain]
        )

    def _spawn(self, command: Command) -> None:
        self.reporter.approximate(_PROPS_STAND_IN)
        prop = dict(command.fields)
        self._props.put(command, prop.pop("key"), prop)
