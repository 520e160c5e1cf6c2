"""The entries of the retail menus, with each mod's changes layered on top, the newest last."""

import operator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .....game.sdk.api2.families.retail_menus import COMPARISONS

MenuValue = bool | int | float
_ROW = "ID_GAMESETTINGS_"


class EntryId(NamedTuple):
    kind: str
    id: str


CAMERA_ROW = EntryId("setting", _ROW + "CAMERA_ANGLE_TOGGLE")
_GAME_VALUES: dict[EntryId, MenuValue] = {
    **{EntryId("setting", f"{_ROW}{name}VOLUME"): 1.0 for name in ("SFX", "DIALOG", "MUSIC")},
    CAMERA_ROW: 1,
    EntryId("setting", _ROW + "DIFFICULTY_OPTIONS"): 1,
}
_KNOWN_IDS = {
    "category": "SinglePlayer Multiplayer Create Learn Options",
    "item": "ChallengeMap GameSettings SkateFeed Extras SkateProfileOffline",
    "setting": f"{_ROW}OFFBOARD_X_AXIS_TOGGLE {_ROW}OFFBOARD_Y_AXIS_TOGGLE",
}
KNOWN_RETAIL = {
    *_GAME_VALUES,
    *(EntryId(kind, id) for kind, ids in _KNOWN_IDS.items() for id in ids.split()),
}
"""The retail entries that the game's source names. A disc has more."""


@dataclass
class MenuEntry:
    """One entry. Each dict is by mod, and the value of the game itself is under None."""

    retail: bool = False
    edits: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    hidden: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)
    handling: dict[str, dict[str, Any]] = field(default_factory=dict)
    values: dict[str | None, MenuValue] = field(default_factory=dict)

    @property
    def exists(self) -> bool:
        return self.retail or bool(self.edits)

    @property
    def options(self) -> dict[str, Any]:
        return {k: v for _, edit in self.edits for k, v in edit.items() if v not in (None, ())}

    @property
    def value(self) -> MenuValue | None:
        return next(reversed(self.values.values()), None)

    @property
    def value_owner(self) -> str | None:
        return next(reversed(self.values), None)

    def handler(self, event: str) -> str | None:
        """The newest mod that asked for `select` or for `highlight`."""
        return next((mod for mod, each in reversed(self.handling.items()) if each[event]), None)

    def newest(self, option: str) -> Any:
        given = (each[option] for each in reversed(self.handling.values()))
        return next((value for value in given if value is not None), None)

    def unbind(self, mod: str) -> None:
        self.handling.pop(mod, None)
        self.values.pop(mod, None)


class MenuRegistry:
    """Every entry, and the game mode and facts on which their conditions depend."""

    def __init__(self) -> None:
        self.entries = {id: MenuEntry(retail=True) for id in sorted(KNOWN_RETAIL)}
        for id, value in _GAME_VALUES.items():
            self.entries[id].values[None] = value
        self.mode = "FreePlay"
        self.facts: dict[str, float] = {}

    def find(self, id: EntryId) -> MenuEntry | None:
        entry = self.entries.get(id)
        return entry if entry and entry.exists else None

    def holds(self, condition: Any) -> bool:
        """Whether a condition is true. One that was left out is."""
        if not isinstance(condition, dict):
            return condition is not False
        if (fact := condition["fact"]) is not None:
            name = next(name for name in COMPARISONS if condition[name] is not None)
            return getattr(operator, name)(self.facts.get(fact, 0), condition[name])
        if condition["modes"] is not None:
            return self.mode in condition["modes"]
        if condition["not"] is not None:
            return not self.holds(condition["not"])
        if condition["all"] is not None:
            return all(map(self.holds, condition["all"]))
        return any(map(self.holds, condition["any"]))

    def is_enabled(self, entry: MenuEntry) -> bool:
        bound = entry.values or entry.handler("select")
        conditions = entry.newest("enabled"), entry.newest("visible")
        return bool(bound) and all(map(self.holds, conditions))

    def is_visible(self, id: EntryId) -> bool:
        entry = self.find(id)
        if entry is None or any(not modes or self.mode in modes for _, modes in entry.hidden):
            return False
        options = entry.options
        tab = options.get("category") if id.kind == "item" else None
        if tab and not self.is_visible(EntryId("category", tab)):
            return False
        return self.mode in options.get("modes", [self.mode]) and self.holds(
            entry.newest("visible")
        )

    def release(self, mod: str) -> None:
        for entry in self.entries.values():
            entry.unbind(mod)
            entry.edits = [edit for edit in entry.edits if edit[0] != mod]
            entry.hidden = [hiding for hiding in entry.hidden if hiding[0] != mod]
