"""`sdk.loading`: the loading screen between maps."""

from typing import Any

from ...common import BOOLEAN
from ...family import Family
from ...model import Param, SdkFunction
from ...spec.base import Spec
from ...spec.scalars import Number, Text
from ...spec.tables import Field, Table, Tagged
from ...wrappers import command, copied_fields, false_as_nil, flattened, queues, truthy
from ..values import optional
from .more_menus import MENU_KEY

_TEXT = Text(512, least=1)
_PANELS = {
    "hint": Table(
        "LoadingHint", Field("title", _TEXT, "The heading."), Field("text", _TEXT, "The hint.")
    ),
    "coach_frank": Table("LoadingAdvice", Field("text", _TEXT, "What Coach Frank says.")),
    "stat": Table(
        "LoadingStat", Field("label", _TEXT, "What it is."), Field("value", _TEXT, "The figure.")
    ),
}
_LINE = command(
    "loading_line",
    "Adds a line to the loading screen, replacing the one with that key.",
    MENU_KEY,
    *optional("line", Tagged("LoadingLine", "panel", _PANELS), "The line; nil removes it."),
)
_SHOWN = Field("shown", BOOLEAN, "False leaves only the mods' lines.")
_RETAIL = command(
    "loading_retail", "Shows or hides the game's own lines.", _SHOWN, may_restore=True
)
_HOLD = command(
    "loading_hold",
    "Keeps the loading screen up after a map has loaded.",
    MENU_KEY,
    Field("held", BOOLEAN, "False lets it go."),
)
_TIMING = command(
    "loading_timing",
    "Changes how long each line shows. With no fields, it restores the game's timing.",
    *optional("show", Number(1, 120), "Seconds on the screen; at first 9."),
    *optional("outro", Number(0, 10), "Seconds to fade out; at first 0.5."),
    may_restore=True,
)


def _panel(panel: str, doc: str, name: str, spec: Spec) -> SdkFunction:
    """The function that shows its parameter `name` in that panel."""

    def compose(fields: dict[str, Any]) -> dict[str, Any]:
        given = fields[name]
        content = given if isinstance(given, dict) else {name: given}
        return {"key": fields["key"], "line": given and {"panel": panel, **content}}

    content = Param(name, spec, "What it shows; nil removes it.", None, false_as_nil)
    return queues(f"loading.{panel}", _LINE, "key", content, doc=doc, compose=compose)


FAMILY = Family(
    commands=(_LINE, _RETAIL, _HOLD, _TIMING),
    functions=(
        _panel(
            "hint", "Adds a hint to the loading screen.", "hint", copied_fields(_PANELS["hint"])
        ),
        _panel("coach_frank", "Gives Coach Frank a line on the loading screen.", "text", _TEXT),
        _panel(
            "stat", "Adds a figure to the loading screen.", "row", copied_fields(_PANELS["stat"])
        ),
        queues("loading.remove", _LINE, "key", doc="Removes a line, if it exists.", clears=True),
        queues("loading.retail", _RETAIL, truthy(_SHOWN)),
        queues("loading.hold", _HOLD, "key", fixed={"held": True}),
        queues(
            "loading.release", _HOLD, "key", doc="Ends a hold.", fixed={"held": False}, clears=True
        ),
        queues("loading.timing", _TIMING, flattened(_TIMING, "options", "LoadingTiming")),
    ),
    constants={"capabilities.loading": 2, "loading.version": 2},
)
