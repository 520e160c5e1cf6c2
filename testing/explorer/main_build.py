"""What a player can do to a mod through the parts that `api2-main` adds."""

from collections.abc import Iterator

from ...game.sdk.api2.families.session_marker import MARKER_ACTIONS
from ...sim.games.game import SimGame
from ...sim.systems.api2.families.menu_registry import MenuEntry, MenuValue
from ...sim.systems.api2.families.retail_menus import RetailMenus
from ...sim.systems.api2.families.triggers import Triggers
from .steps import GameCall

_ON_READING = {
    "controllers": (
        *(GameCall("connect_controller", (family,)) for family in ("playstation5", "switch_pro")),
        GameCall("disconnect_controller"),
    ),
    "camera_angle": tuple(GameCall("set_camera_angle", (angle,)) for angle in ("low", "high")),
}
"""The calls that are worth making once a mod has read that field of the snapshot."""
_MAX_BOXES_VISITED = 8


def family_actions(game: SimGame, mod: str, source: str) -> list[GameCall]:
    read = game.reads.fields
    calls = [c for name, some in _ON_READING.items() for c in some if name in read]
    calls = calls if game.build.has("controllers") else []
    if game.build.has("session_marker") and "session_marker" in source:
        calls += [GameCall("session_marker", (action,)) for action in MARKER_ACTIONS]
    if game.build.has("triggers"):
        boxes = list(game.system(Triggers).boxes.of(mod).values())[:_MAX_BOXES_VISITED]
        calls += [GameCall("place", (tuple(round(v, 2) for v in box.centre),)) for box in boxes]
    if game.build.has("retail_menus"):
        calls += _menu_actions(game.system(RetailMenus), mod)
    return calls


def _menu_actions(menus: RetailMenus, mod: str) -> Iterator[GameCall]:
    for event in ("select", "highlight"):
        yield from (GameCall(f"{event}_entry", (id.id,)) for id in menus.choices(mod, event))
    for id in menus.choices(mod, "value"):
        values = _extremes(menus.registry.entries[id])
        yield from (GameCall("set_entry", (id.id, value)) for value in values)


def _extremes(row: MenuEntry) -> tuple[MenuValue, ...]:
    """The values at the two ends of a settings row."""
    match row.newest("rule"):
        case {"kind": "slider", "min": low, "max": high}:
            return low, high
        case {"kind": "cycle", "count": count}:
            return 0, count - 1
    return (False, True) if isinstance(row.value, bool) else (0, 1)
