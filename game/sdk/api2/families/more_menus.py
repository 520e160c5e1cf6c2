"""More of the game's menus: backdrops, the trick guide, popups, the profile and the credits."""

from dataclasses import replace

from ...common import (
    BOOLEAN,
    INTEGER,
    NUMBER,
    TEXT,
)
from ...family import Family
from ...model import Event
from ...spec.choices import Dependent, Either, NeverEmpty
from ...spec.lists import ListOf, Vector
from ...spec.scalars import Choice, Integer, Number, Text
from ...spec.tables import Field, Table
from ...wrappers import (
    command,
    forwards,
)
from ..audio_values import WORD
from ..values import matching, optional
from .retail_menus import ENTRY_KINDS, MENU_ID, entry_commands

MENU_TEXT = Text(512)
MENU_KEY = Field("key", MENU_ID, "The id of the mod's change.")
_MAP_ENTRIES = """map_listing map_filter map_category fe_locations world challenges map_commands
    code_unlocks"""
_BYTE = Integer(0, 255, bits=8)
_DROPS = "What to change; nil drops the mod's change."

_BACKDROP = Table(
    "MenuBackdrop",
    *optional("blur", BOOLEAN, "Blurs the world behind the screen."),
    *optional("strength", Number(0, 64), "How much."),
    *optional("step", Number(above=0, high=64), "How fast the blur comes in."),
    *optional("tint", Vector(_BYTE), "Red, green and blue, each to 255."),
    *optional("tint_step", Integer(1, 255, bits=8), "How fast the tint comes in."),
)
_GESTURE = Table(
    "TrickGesture",
    Field("gesture", _BYTE, "The stick's motion.", 0),
    Field("button", _BYTE, "The button.", 0),
    Field("connector", Integer(0, 3, bits=8), "The sign before the next one.", 0),
)
_TRICK = Table(
    "TrickGuideEntry",
    *optional("label description", MENU_TEXT, "What the player reads."),
    *optional("animation", MENU_TEXT, "The clip that shows the trick."),
    *optional("parent", MENU_ID, "The entry that it is listed under."),
    *optional("slots", ListOf(_GESTURE, 0, 4), "The inputs."),
    *optional("camera_track", Integer(-32_768, 32_767, bits=16, signed=True), "The camera's path."),
    *optional("order", WORD, "What it is sorted by."),
    *optional("position", Integer(0, 255, bits=32), "Its place in the list."),
    *optional("has_tricks", BOOLEAN, "A category lists tricks directly."),
    Field("hidden", BOOLEAN, "True hides it.", False),
)
_POPUP = Table(
    "MenuPopup",
    *optional("title description", MENU_TEXT, "What the player reads."),
    *optional("options", ListOf(MENU_TEXT, 0, 8), "The answers."),
    *optional("kind", Choice("standard", "small"), "Its size."),
    *optional("priority", Integer(-1000, 1000, bits=32, signed=True), "The highest one shows."),
    Field("cancelable", BOOLEAN, "The player can close it, which answers 255.", False),
)
_BAR = Table(
    "ProfileBar",
    *optional("title icon", MENU_TEXT, "What the player sees."),
    *optional("current total", NUMBER, "The progress."),
)
_ROW = Table(
    "ProfileRow",
    *optional("label", MENU_TEXT, "What the player reads."),
    *optional("value", Either(NUMBER, MENU_TEXT), "The figure."),
    *optional("order", WORD, "What it is sorted by."),
    *optional("hidden", BOOLEAN, "True hides it."),
)
_PROFILE = Dependent(
    "page", {"career": _BAR, "challenges": _BAR, "stats": _ROW, "personal_bests": _ROW}
)
_CREDIT = Table(
    "CreditLine",
    Field("text", Text(512, least=1), "The line."),
    Field("size", Integer(8, 96, bits=32), "The size of its letters.", 18),
    Field("spacing", Number(0, 10), "The gap after it.", 2),
)
_FORWARDED = {
    "backdrop": command(
        "menu_backdrop",
        "Changes how the world looks behind one of the game's screens.",
        Field(
            "screen",
            matching("[0-9a-f]{16}(:[0-9]{1,2})?", 19, "16 lower-case hex digits, then maybe :N"),
            "The screen's id.",
        ),
        *optional("options", _BACKDROP, _DROPS),
    ),
    "trick_guide": command(
        "menu_trick_guide",
        "Adds or changes an entry of the trick guide.",
        Field("entry", Choice("category", "subcategory", "trick"), "What kind of entry."),
        replace(MENU_KEY, doc="The id of one of the game's entries, or a new one."),
        *optional("options", _TRICK, _DROPS),
    ),
    "popup": command(
        "menu_popup",
        "Asks the player a question. The answer comes as the event menu_popup.",
        MENU_KEY,
        *optional("options", _POPUP, "The popup; nil takes it down."),
    ),
    "profile": command(
        "menu_profile",
        "Changes a bar or a row of the Skate Profile screen.",
        Field("page", Choice(*_PROFILE.variants), "Which page."),
        MENU_KEY,
        *optional("options", _PROFILE, _DROPS),
        rules=(_PROFILE.rule("options"),),
    ),
    "credits": command(
        "menu_credits",
        "Adds lines after the game's credits.",
        MENU_KEY,
        *optional("lines", NeverEmpty(ListOf(_CREDIT, 0, 512)), "The lines; nil removes them."),
    ),
}
_ENTRY_COMMANDS = {
    each.kind.removeprefix("menu_"): each
    for each in entry_commands((*ENTRY_KINDS, *_MAP_ENTRIES.split()))
}

FAMILY = Family(
    commands=(*_FORWARDED.values(), *_ENTRY_COMMANDS.values()),
    functions=tuple(
        forwards(f"menus.{name}", target) for name, target in (_FORWARDED | _ENTRY_COMMANDS).items()
    ),
    events=(
        Event(
            "menu_popup",
            "The player has answered one of this mod's popups.",
            (
                Field("key", TEXT, "The popup's key."),
                Field("choice", INTEGER, "The answer, from 0; 255 if it was cancelled."),
            ),
        ),
    ),
)
