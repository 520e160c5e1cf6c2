"""Teleporters: trigger volumes from which the player can choose an exit."""

from collections.abc import Mapping
from typing import Any

from .....game.errors import Refusal
from ....core.commands import Command, Handler
from ....core.host import Host
from ...skater.player import Player
from ..presentation.slots import Limit, Slots, SlotSystem
from .kept import given
from .triggers import Triggers

TELEPORTERS = Limit("teleporters", "64 teleporters per mod maximum", 64)


class Teleporters(SlotSystem):
    family = "teleporters"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.teleporters: Slots[dict[str, Any]] = self.slots(TELEPORTERS)
        self._triggers, self._player = host.system(Triggers), host.system(Player)

    def handlers(self) -> Mapping[str, Handler]:
        return {"trigger_teleporter": self._set}

    def _set(self, command: Command) -> None:
        key, options = command.fields["key"], command.fields["options"]
        if options is None:
            self.teleporters.remove(command.mod, key)
            return
        volume = options["volume"]
        if box := self._triggers.boxes.of(command.mod).get(volume):
            volume = box.id
        elif all(each.id != volume for each in self._triggers.map_volumes):
            help = "make the box with sdk.triggers.box first, or name a volume of the map by its id"
            raise Refusal(f"no trigger volume {volume}", help)
        self.teleporters.put(command, key, {**given(options), "volume": volume})

    def in_reach(self, mod: str) -> dict[str, dict[str, Any]]:
        """The mod's teleporters in whose volumes the player stands."""
        inside = self._triggers.inside["player"]
        return {k: each for k, each in self.teleporters.of(mod).items() if each["volume"] in inside}

    def use(self, mod: str, key: str, number: int) -> None:
        """The player takes that exit, counted from 1."""
        exit = self.teleporters.of(mod)[key]["exits"][number - 1]
        if "map" in exit or "world" in exit:
            self.reporter.approximate("a teleporter's exit on another map is taken on this one")
        self._player.teleport(tuple(exit["position"]), exit["heading"])
        id = f"mod:{mod}:{key}"
        self.host.queue_event("teleporter_used", teleporter=id, exit=number, body="player")

    def describe(self, mod: str) -> dict[str, Any]:
        owned = self.teleporters.of(mod)
        return {"teleporters": dict(owned)} if owned else {}
