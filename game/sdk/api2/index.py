"""All of API 2, assembled from its parts, and the `request` command that can wrap any other."""

from dataclasses import replace
from importlib import import_module

from ...builds import Build
from ..common import (
    BOOLEAN,
    CALLBACKS,
    DT,
    INTEGER,
    KEY,
    LOOKUP_KEY,
    SHARED_COMMANDS,
    TEXT,
    WORLD_CHANGED,
    on_event,
    shared_functions,
)
from ..family import with_families
from ..model import Api, Callback, CommandSpec, Event, Local, SdkFunction
from ..spec.tables import Field, Table, Tagged
from ..wrappers import command, forwards
from . import audio, camera, graphics, physics, player, queries, ui, world
from .snapshot import RECEIPT, SNAPSHOT

_PARTS = (physics, graphics, ui, audio, camera, player, world)
_COMMANDS = (*SHARED_COMMANDS, *(each for part in _PARTS for each in part.COMMANDS))
_RESULT = SdkFunction(
    "commands.result",
    "The receipt of the latest request with that key, once it has run.",
    (LOOKUP_KEY,),
    Local(),
    RECEIPT,
    may_be_nil=True,
)

_CAPABILITIES = {
    "camera": 3,
    "capture": 1,
    "command_results": 1,
    "deformation": 1,
    "engine_access": 1,
    "input_override": 1,
    "landed_details": 1,
    "menus": 3,
    "model_collision": 1,
    "multiplayer_debug": 1,
    "native_bodies": 1,
    "physics_debug": 1,
    "player_control": 1,
    "player_overlap": 1,
    "player_physics": 2,
    "scene_transforms": 2,
    "session": 1,
    "skater": 4,
    "solid_bridge": 3,
    "volumes": 1,
}
_VERSIONS = {"ui": 1, "graphics": 4, "audio": 1, "camera": 2, "engine": 1}

_EVENTS = (
    WORLD_CHANGED,
    Event(
        "menu_action",
        "The player chose an item in one of this mod's menus.",
        (Field("menu", TEXT, "The menu's key."), Field("item", TEXT, "The item's id.")),
    ),
)
_ON_UI_UPDATE = Callback(
    "on_ui_update",
    "Runs for every drawn frame, before on_update, and in pause and replay too.",
    Table("UiStep", DT, Field("paused", BOOLEAN, "True in pause and in replay.")),
)

_BASELINE = Api(
    functions=(
        *shared_functions(SNAPSHOT),
        *(function for part in (*_PARTS, queries) for function in part.FUNCTIONS),
        _RESULT,
    ),
    commands=_COMMANDS,
    constants={
        "api_version": 2,
        **{f"capabilities.{name}": level for name, level in _CAPABILITIES.items()},
        **{f"{namespace}.version": version for namespace, version in _VERSIONS.items()},
    },
    callbacks=(*CALLBACKS, _ON_UI_UPDATE),
    events=_EVENTS,
    snapshot=SNAPSHOT,
)


def api2(build: Build) -> Api:
    """The baseline, the build's families, and what is made from all of their parts."""
    api = _BASELINE
    if build.families:
        modules = (import_module(f".families.{name}", __package__) for name in build.families)
        api = with_families(api, (module.FAMILY for module in modules))
    request = _request(api.commands)
    return replace(
        api,
        functions=(*api.functions, replace(forwards("commands.request", request), returns=INTEGER)),
        commands=(*api.commands, request),
        callbacks=(*api.callbacks, on_event(api.events)),
    )


def _request(commands: tuple[CommandSpec, ...]) -> CommandSpec:
    return command(
        "request",
        "Queues a raw command whose failure gives a receipt instead of stopping the mod.",
        replace(KEY, doc="The receipt's key. A mod can use 64."),
        Field(
            "command",
            Tagged(
                "Command",
                "kind",
                {each.kind: each.table for each in commands},
                as_pair=True,
                barred={"request": "requests cannot be nested; give the inner command itself"},
            ),
            "The command's kind and fields. The functions' defaults do not apply to it.",
        ),
    )
