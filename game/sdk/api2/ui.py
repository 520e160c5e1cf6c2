"""`sdk.ui`: canvases, menus and debug text."""

from collections.abc import Iterator
from typing import Any

from ...numbers import f32
from ..common import BOOLEAN, FRACTION, KEY
from ..spec.base import Anything, Constraint, Spec
from ..spec.lists import ListOf, Vector
from ..spec.scalars import Choice, Key, Number, Text
from ..spec.tables import Field, Table, TableRule
from ..values import UNKNOWN, Path, bad_value, show
from ..wrappers import command, forwards, options, queues
from .values import label

MAX_MENU_ITEMS = 64
MAX_MENU_LEVELS = 4
_OVERHANG = f32(0.1)
_PIXELS = Vector(Number(0, 2048), size=2)


def _entries(items: Any, path: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Every known item with its path, those of submenus included."""
    for place, item in enumerate(() if items is UNKNOWN else items, start=1):
        if isinstance(item, dict):
            yield (*path, place), item
            yield from _entries(item.get("children", ()), (*path, place, "children"))


def _unique(name: str) -> TableRule:
    doc = f"every item has a different {name}"

    def check(items: tuple[Any, ...]) -> None:
        seen = set()
        for path, item in _entries(items, ("items",)):
            if item[name] in seen:
                raise bad_value(f"repeats {show(item[name])}", doc, *path, name)
            seen |= {item[name]} - {UNKNOWN}

    return TableRule(doc, ("items",), check)


def _check_items_fit(items: tuple[Any, ...], canvas: tuple[float, float]) -> None:
    for path, item in _entries(items, ("items",)):
        if UNKNOWN in (item["position"], item["size"]):
            continue
        for axis, start, size, room in zip(
            "xy", item["position"], item["size"], canvas, strict=True
        ):
            if f32(start + size) > f32(room + _OVERHANG):
                problem = f"reaches {axis} = {start + size:g} on a canvas of {room:g}"
                help = "move it, give it a smaller size, or enlarge the canvas"
                raise bad_value(problem, help, *path)


def _check_item_count(items: tuple[Any, ...]) -> None:
    if (count := sum(1 for _ in _entries(items, ()))) > MAX_MENU_ITEMS:
        help = f"use at most {MAX_MENU_ITEMS}"
        raise bad_value(f"has {count} items in all", help, "items")


_CANVAS_ITEM = Table(
    "CanvasItem",
    Field("key", Key(), "Its name in this canvas."),
    Field("type", Choice("rect", "text", variant=True), "What it draws.", "text"),
    Field("position", _PIXELS, "Its top left corner on the canvas.", (0, 0)),
    Field("size", _PIXELS, "Its width and height.", (100, 30)),
    Field("text", Text(256), "What it says.", ""),
    Field("font_size", Number(6, 160), "In pixels.", 20),
    Field("color", Vector(FRACTION, size=4), "Red, green, blue and alpha.", (1, 1, 1, 1)),
)
_CORNERS = Choice("top_left", "top_right", "bottom_left", "bottom_right", variant=True)
_CANVAS_OPTIONS = Table(
    "Canvas",
    Field("anchor", _CORNERS, "The corner of the screen that it keeps to.", "bottom_right"),
    Field("offset", Vector(Number(0, 4096), size=2), "Pixels from that corner.", (24, 24)),
    Field("size", Vector(Number(1, 2048), size=2), "Its width and height.", (340, 176)),
    Field("scale", Number(0.5, 2), "Enlarges everything on it.", 1),
    Field("visible", BOOLEAN, "False hides it.", True),
    Field("items", ListOf(_CANVAS_ITEM, 0, 64), "What is drawn on it.", ()),
    rules=(
        _unique("key"),
        TableRule("every item lies inside the canvas", ("items", "size"), _check_items_fit),
    ),
)


def _menu_item(level: int) -> Table:
    children: Spec = Constraint(
        ListOf(Anything()), f"empty below level {MAX_MENU_LEVELS}", lambda items: not items
    )
    if level < MAX_MENU_LEVELS:
        children = ListOf(_menu_item(level + 1))
    return Table(
        "MenuItem",
        Field("id", Key(), "What the menu_action event calls it."),
        Field("label", label(96), "What the player sees."),
        Field("description", Text(512), "A longer explanation.", ""),
        Field("enabled", BOOLEAN, "False greys it out.", True),
        Field("children", children, f"A submenu; {MAX_MENU_LEVELS} levels at most.", ()),
    )


_MENU_OPTIONS = Table(
    "Menu",
    Field("title", label(96), "The menu's heading."),
    Field("section", label(32), "The part of the pause menu to list it in.", None),
    Field("items", ListOf(_menu_item(1), 1), "Its entries."),
    rules=(
        _unique("id"),
        TableRule(
            f"there are at most {MAX_MENU_ITEMS} items in all", ("items",), _check_item_count
        ),
    ),
)
_CANVAS = command(
    "ui_canvas",
    "Draws a panel of rectangles and text, replacing the one with that key. A mod can have 8.",
    KEY,
    Field("options", _CANVAS_OPTIONS, "The panel."),
)
_FORWARDED = {
    "multiplayer_debug": command(
        "multiplayer_debug",
        "Sets a line on the multiplayer debug screen. A mod can have 8.",
        KEY,
        Field("text", Text(1024), "What it says; empty removes it."),
    ),
    "remove": command(
        "ui_remove", "Removes the canvas and the text row with that key.", KEY, clears=True
    ),
    "menu": command(
        "ui_menu",
        "Adds a menu to the pause screen, replacing the one with that key. A mod can have 8.",
        KEY,
        Field("options", _MENU_OPTIONS, "The menu."),
    ),
    "remove_menu": command("ui_remove_menu", "Removes a menu, if it exists.", KEY, clears=True),
}
_WRAPPED_CANVAS = _CANVAS_OPTIONS.changed(
    items={"adapt": lambda items: None if type(items) is dict and not items else items}
)

COMMANDS = (_CANVAS, *_FORWARDED.values())
FUNCTIONS = (
    queues("ui.canvas", _CANVAS, "key", options(_WRAPPED_CANVAS)),
    *(forwards(f"ui.{name}", target) for name, target in _FORWARDED.items()),
)
