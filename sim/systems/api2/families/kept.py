"""Families whose commands only change what the game would show: they are kept as state."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from .....game.errors import Refusal
from ....core.commands import Command, Handler
from ....core.host import Host
from ..presentation.slots import Slots, SlotSystem

MESSAGE_SECONDS = 6.0


def given(value: Any) -> Any:
    """A command's table without the fields that were left out, at any depth."""
    if isinstance(value, dict):
        return {name: given(item) for name, item in value.items() if item is not None}
    return [given(item) for item in value] if isinstance(value, list | tuple) else value


class Kept(NamedTuple):
    """Where a kind of command is kept in the mod's state."""

    section: str
    key: str
    """The entry's name, in which `{field}` stands for a field of the command."""
    value: str = ""
    """The field that is kept, or "" for all. If it is nil or missing, the entry is removed."""


class KeptState(SlotSystem):
    """A system that keeps the latest value of each command in `KEPT`, until its mod stops."""

    KEPT: ClassVar[Mapping[str, Kept]] = {}
    SURVIVES_MAP_CHANGE = True

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.sections: dict[str, Slots[Any]] = {
            section: self.slots() for section in {kept.section for kept in self.KEPT.values()}
        }

    def handlers(self) -> Mapping[str, Handler]:
        return dict.fromkeys(self.KEPT, self.keep)

    def keep(self, command: Command) -> None:
        kept, fields = self.KEPT[command.kind], command.fields
        slots, key = self.sections[kept.section], kept.key.format(**fields)
        value = given(fields.get(kept.value)) if kept.value else given(fields) or None
        if value is None:
            slots.remove(command.mod, key)
        else:
            slots.put(command, key, value)

    def change_world(self) -> None:
        if not self.SURVIVES_MAP_CHANGE:
            super().change_world()

    def describe(self, mod: str) -> dict[str, Any]:
        held = {section: dict(slots.of(mod)) for section, slots in sorted(self.sections.items())}
        return {section: entries for section, entries in held.items() if entries}


class Hud(KeptState):
    family = "hud"
    KEPT: ClassVar = {
        "ui_central_message": Kept("hud", "central_message", "text"),
        "ui_chase_alerts": Kept("hud", "chase_alerts", "enabled"),
        "minimap_show": Kept("hud", "minimap", "shown"),
        "minimap_icon": Kept("minimap_icons", "{key}", "options"),
        "minimap_remove": Kept("minimap_icons", "{key}", "options"),
    }
    _message_left = 0.0

    def keep(self, command: Command) -> None:
        if command.kind == "ui_central_message":
            self._hide_message()
            self._message_left = command.fields["seconds"] or MESSAGE_SECONDS
        super().keep(command)

    def end_frame(self, dt: float) -> None:
        if self._message_left > 0:
            self._message_left -= dt
            if self._message_left <= 0:
                self._hide_message()

    def _hide_message(self) -> None:
        for mod in self.host.packages:
            self.sections["hud"].remove(mod, "central_message")


class Rumble(KeptState):
    family = "rumble"
    KEPT: ClassVar = {"input_rumble": Kept("rumble", "{pad}/{channel}")}

    def handlers(self) -> Mapping[str, Handler]:
        return {"input_rumble": self._start, "input_stop_rumble": self._stop}

    def _start(self, command: Command) -> None:
        fields = {**command.fields, "pad": command.fields["pad"] or 0}
        self.sections["rumble"].put(command, self.KEPT[command.kind].key.format(**fields), fields)

    def _stop(self, command: Command) -> None:
        for mod, key, rumble in self.sections["rumble"]:
            if mod == command.mod and command.fields["pad"] in (None, rumble["pad"]):
                self.sections["rumble"].remove(mod, key)

    def end_frame(self, dt: float) -> None:
        for mod, key, rumble in self.sections["rumble"]:
            for motor in ("low", "high"):
                rumble[motor] = max(0.0, rumble[motor] - rumble["rate"] * dt)
            if not (rumble["low"] or rumble["high"]):
                self.sections["rumble"].remove(mod, key)


class WaterLook(KeptState):
    family = "water_look"
    KEPT: ClassVar = {"water_look": Kept("water_look", "patch", "patch")}

    def keep(self, command: Command) -> None:
        for owner, _, _ in self.sections["water_look"]:
            if owner != command.mod:
                raise Refusal(f"the water look is set by mod {owner}", "one mod at a time can")
        super().keep(command)

    def describe(self, mod: str) -> dict[str, Any]:
        patch = self.sections["water_look"].of(mod).get("patch")
        return {} if patch is None else {"water_look": patch}


class MenuScreens(KeptState):
    family = "more_menus"
    KEPT: ClassVar = {
        "menu_backdrop": Kept("backdrops", "{screen}", "options"),
        "menu_trick_guide": Kept("trick_guide", "{entry}/{key}", "options"),
        "menu_popup": Kept("popups", "{key}", "options"),
        "menu_profile": Kept("profile", "{page}/{key}", "options"),
        "menu_credits": Kept("credits", "{key}", "lines"),
    }
    SURVIVES_MAP_CHANGE = False
    CANCELLED = 255

    @staticmethod
    def choices(popup: dict[str, Any]) -> list[int | None]:
        """How the player can close a popup. None stands for cancelling it."""
        return [*range(max(len(popup.get("options", ())), 1)), *[None] * popup["cancelable"]]

    def answer(self, mod: str, key: str, choice: int | None) -> None:
        self.sections["popups"].remove(mod, key)
        choice = self.CANCELLED if choice is None else choice
        self.host.queue_event("menu_popup", mod, key=key, choice=choice)


class LoadingScreen(KeptState):
    family = "loading_screen"
    KEPT: ClassVar = {
        "loading_line": Kept("loading_lines", "{key}", "line"),
        "loading_hold": Kept("loading_holds", "{key}", "held"),
        "loading_retail": Kept("loading", "retail", "shown"),
        "loading_timing": Kept("loading", "timing"),
    }

    def keep(self, command: Command) -> None:
        if command.fields.get("held") is False:
            self.sections["loading_holds"].remove(command.mod, command.fields["key"])
        else:
            super().keep(command)
