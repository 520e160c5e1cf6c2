"""`sdk.menus`: entries in the retail pause menu and Game Settings. `sdk.ui.menu` is unrelated."""

import math
import re
from functools import cache
from typing import Any

from ...common import BOOLEAN, TEXT
from ...family import Family
from ...model import Arg, CommandSpec, Event, Param
from ...spec.base import Anything, CheckStage, Constraint, Converter, Spec
from ...spec.lists import ListOf, MapOf, Vector
from ...spec.scalars import Choice, Integer, Number, Text
from ...spec.tables import Field, Table, Tagged, rule
from ...values import Mismatch, MismatchKind, Unknown
from ...wrappers import command, forwards, reads
from ..values import label, matching, media_path, one_line

ENTRY_KINDS = ("category", "item", "setting")
MAX_ENTRIES = 64
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_MAX_CONDITION_DEPTH = 8

MENU_ID = matching("[A-Za-z0-9_.-]+", 96, "A-Z, a-z, 0-9, _, - and .")
_LABEL = label(96)
_MODES = ListOf(MENU_ID, most=16)


class _Value(Spec):
    """A row's value. An integer stays one."""

    @property
    def expected(self) -> str:
        return "true, false or a finite number"

    def converter(self, stage: CheckStage) -> Converter:
        def convert(value: Any) -> Any:
            if not isinstance(value, bool | int | float):
                return self.other_type(value, ("boolean", "number", "float"), "a menu value")
            if not math.isfinite(value):
                raise self.refuse(f"is {value}")
            return value

        return convert


class _Condition(Spec):
    """A condition, `depth` levels below the outermost. Its table is compiled when one is met."""

    def __init__(self, depth: int = 0) -> None:
        self.depth = depth

    @property
    def expected(self) -> str:
        return (
            "a boolean, or a table with one of `modes`, `all`, `any` (at most 16 each), `not`, "
            f"and `fact` with one of {', '.join(COMPARISONS)}; {_MAX_CONDITION_DEPTH} deep at most"
        )

    def converter(self, stage: CheckStage) -> Converter:
        table = cache(lambda: self._table().converter(stage))

        def convert(value: Any) -> Any:
            if type(value) is bool or value == Unknown("boolean"):
                return value
            if isinstance(value, dict) and self.depth > _MAX_CONDITION_DEPTH:
                raise self.refuse("is nested too deeply")
            fields = table()(value)
            if isinstance(fields, dict) and not any(
                isinstance(v, Unknown) for v in fields.values()
            ):
                self._require_one_form({name for name, v in fields.items() if v is not None})
            return fields

        return convert

    def _table(self) -> Table:
        inner = _Condition(self.depth + 1)
        specs: dict[str, Spec] = {
            "fact": MENU_ID,
            **dict.fromkeys(COMPARISONS, Number(rounded=False)),
            "modes": _MODES,
            **dict.fromkeys(("all", "any"), ListOf(inner, most=16)),
            "not": inner,
        }
        return Table("MenuCondition", *(Field(name, s, "", None) for name, s in specs.items()))

    def _require_one_form(self, given: set[str]) -> None:
        forms = given.difference(COMPARISONS)
        if len(forms) != 1 or len(given) != 1 + ("fact" in forms):
            problem = f"has {', '.join(sorted(given)) or 'no field'}"
            raise Mismatch(MismatchKind.VALUE, problem, f"use {self.expected}")


_IMAGE = Constraint(
    Text(160, least=1),
    "a relative path without .. or :",
    lambda path: not re.search(r"\.\.|:|^[/\\]", path),
)
_ENTRY = Table(
    "MenuEntry",
    Field("label", _LABEL, "Its text, or the id of one of the game's texts.", None),
    Field("help", one_line(512), "An item's description.", None),
    Field("icon", MENU_ID, "One of the game's icons.", None),
    Field("image", _IMAGE, "An image of the mod, in place of icon.", None),
    Field("category", MENU_ID, "The tab that an item is in. A new item needs it.", None),
    Field("modes", _MODES, "The game modes that show it; by default all.", None),
    Field("position", Integer(0, 63), "Its place, from 0.", None),
    Field("screen", Integer(0, 63), "The screen that a row is on. A new row needs it.", None),
    Field("widget", Choice("option", "slider", "selector"), "A new row needs it.", None),
)
_FIGURE = Number(-1e6, 1e6, rounded=False)
_POSITIVE = Number(above=0, high=1e6, rounded=False)
_STEPPING = Tagged(
    "MenuRule",
    "kind",
    {
        "slider": Table(
            "MenuSlider",
            Field("step", _POSITIVE, "What one press adds."),
            Field("min", _FIGURE, "The lowest value.", 0),
            Field("max", _FIGURE, "The highest value.", 1),
            Field("snap", _FIGURE, "How near to an end it jumps there.", 0),
            Field("bars", _POSITIVE, "How many bars are drawn.", 10),
            rules=(rule("min is below max", "min max", lambda low, high: low < high),),
        ),
        "toggle": Table("MenuToggle", Field("labels", Vector(MENU_ID, 2), "Off and on.", None)),
        "cycle": Table(
            "MenuCycle",
            Field("count", Integer(1, 64), "How many values there are."),
            Field("labels", ListOf(MENU_ID, most=64), "The text of each.", None),
        ),
    },
)
_CONFIRMATION = Table(
    "MenuConfirmation",
    Field("title", _LABEL, "The question."),
    Field("description", Text(512), "More text.", ""),
    Field("yes", _LABEL, "The label that agrees.", None),
    Field("no", _LABEL, "The label that declines.", None),
    Field("when", _Condition(), "When to ask; by default always.", None),
)
_HANDLING = Table(
    "MenuHandling",
    Field("select", BOOLEAN, "Send menu_select.", True),
    Field("highlight", BOOLEAN, "Send menu_highlight.", False),
    Field("value", _Value(), "A row's value, which the game then keeps.", None),
    Field("enabled", _Condition(), "When it can be chosen.", None),
    Field("visible", _Condition(), "When it shows.", None),
    Field("confirm", _CONFIRMATION, "A question that comes before menu_select.", None),
    Field("rule", _STEPPING, "How left and right change the value.", None),
)
_ID = Field("id", MENU_ID, "A retail entry's name, or `<mod id>.<name>` for a new one.")
_OPTIONS = Field("options", _ENTRY, "A field that is left out stays as it is.", {})
_MOVIE = Text(160, least=1)


def entry_commands(kinds: tuple[str, ...]) -> tuple[CommandSpec, ...]:
    """The commands that name an entry by one of `kinds` and its id."""
    entry = Field("entry", Choice(*kinds), "What kind of entry it is."), _ID
    modes = Field("modes", _MODES, "The game modes to hide it in; by default all.", None)
    handling = Field("options", _HANDLING, "Replaces all that the mod had bound to it.", {})
    return (
        command("menu_hide", "Hides an entry.", *entry, modes),
        command("menu_handle", "Takes over an entry's events, value and rules.", *entry, handling),
        command("menu_unhandle", "Undoes `menus.handle`.", *entry, clears=True),
    )


_COMMANDS = (
    command("menu_category", "Adds or edits a tab of the pause menu.", _ID, _OPTIONS),
    command("menu_item", f"Adds or edits an item. A mod can touch {MAX_ENTRIES}.", _ID, _OPTIONS),
    command("menu_setting", "Adds or edits a row of Game Settings.", _ID, _OPTIONS),
    *entry_commands(ENTRY_KINDS),
    command(
        "menu_set_value",
        "Sets a row's value until the mod stops. It is never saved.",
        _ID,
        Field("value", _Value(), "The value. No rule limits it."),
    ),
    command(
        "menu_movie",
        "Replaces one of the menus' movies.",
        Field("name", _MOVIE, "The movie's name."),
        Field("path", media_path("json"), "The new movie."),
    ),
    command(
        "menu_bitmap",
        "Replaces a bitmap of a movie.",
        Field("movie", _MOVIE, "The movie's name."),
        Field("bitmap", Integer(0, 65535), "The bitmap's id in it."),
        Field("path", media_path("png"), "The new image."),
    ),
)
_STATE = Table(
    "Menus",
    Field("mode", TEXT, 'The game mode, such as "FreePlay".'),
    Field("loaded", BOOLEAN, "The retail menus were read from the player's disc."),
    Field("values", MapOf(Anything()), "The value of each settings row, by id."),
    Field("movies", Anything(), "The movies and their bitmaps."),
)
_SNAPSHOT = Table("Snapshot", Field("menus", _STATE, "The retail menus.", None))
_CHOICE = (
    Field("entry", TEXT, "The kind of entry."),
    Field("id", TEXT, "The entry's id."),
    Field("mode", TEXT, "The game mode."),
    Field("value", Anything(), "The row's value.", None),
)

FAMILY = Family(
    functions=(
        *(forwards(each.kind.replace("menu_", "menus."), each) for each in _COMMANDS),
        reads("menus.info", "The mode and the values.", _SNAPSHOT, ("menus",), fallback={}),
        reads(
            "menus.value",
            "A settings row's value.",
            _SNAPSHOT,
            ("menus", "values", Arg(0)),
            Param("id", TEXT, "The row's id."),
        ),
    ),
    commands=_COMMANDS,
    constants={"capabilities.retail_menus": 1, "menus.version": 1},
    events=(
        Event("menu_select", "The player chose an entry that the mod handles.", _CHOICE),
        Event("menu_highlight", "The player moved onto an entry that the mod handles.", _CHOICE),
        Event("menu_value", "The value of one of the mod's rows changed.", _CHOICE),
    ),
    extensions=(_SNAPSHOT,),
)
