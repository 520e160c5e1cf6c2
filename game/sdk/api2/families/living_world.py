"""`sdk.world`: the map's props, the tuning of the world, and its people's events."""

from dataclasses import replace

from ...common import (
    KEY,
    within,
)
from ...family import Family
from ...model import Event, Param
from ...spec.base import Anything
from ...spec.choices import Dependent
from ...spec.lists import Vector
from ...spec.scalars import Choice, Integer
from ...spec.tables import Field, Table
from ...wrappers import (
    command,
    forwards,
    param,
    queues,
)
from ..values import ORIGIN, WORLD_POSITION, optional
from ..world_tuning.domains import DOMAINS
from .game_audio import inspection

_DOMAIN = Field("domain", Choice(*DOMAINS), "Which part of the world.")
_PATCH = Dependent("domain", DOMAINS)
_PROP_ID = Integer(bits=32)
_PROP = Field("id", _PROP_ID, "The prop's id in the map.")
_PROP_KEY = replace(KEY, doc="The copy's key.")
_THROW = Table(
    "PropPlacement",
    WORLD_POSITION,
    Field("yaw", within(1000), "Radians about +Y.", 0),
    Field("velocity", Vector(within(200)), "In metres per second.", ORIGIN),
    Field("spin", Vector(within(200)), "In radians per second.", ORIGIN),
)
_SPAWN_PROP = command(
    "world_spawn_prop",
    "Copies one of the map's props, replacing the copy with that key. A mod can have 64.",
    _PROP_KEY,
    Field("from", _PROP_ID, "The id of the prop to copy."),
    *_THROW.fields.values(),
)
_FORWARDED = {
    "set_tuning": command(
        "world_set_tuning",
        "Changes how the world behaves. The first mod to write a field wins.",
        _DOMAIN,
        Field("patch", _PATCH, "The fields to change; nil restores them.", None),
        rules=(_PATCH.rule("patch"),),
    ),
    "remove_prop": command(
        "world_remove_prop", "Removes a copy, if it exists.", _PROP_KEY, clears=True
    ),
    "reset_prop": command("world_reset_prop", "Puts a prop back.", _PROP, outlasts_mod=True),
    "upright_prop": command("world_upright_prop", "Stands a prop up.", _PROP, outlasts_mod=True),
    "reset_moved_props": command(
        "world_reset_moved_props", "Puts every moved prop back.", outlasts_mod=True
    ),
}
_INSPECT, _INSPECT_FUNCTION = inspection(*(f"world_tuning:{domain}" for domain in DOMAINS))

_HAPPENINGS = """spawn despawn vehicle_contact npc_trick npc_line_end npc_bail npc_respawn
    npc_walk_back npc_avoid ped_hit ped_chase ped_taze ped_takedown ped_speech ped_hand_prop"""
_DETAILS = """id record contact line node recorded chosen respawn_seconds started mode target_kind
    target_id kind direction closing chasee reason target success value variant list_value state
    hand_prop"""

FAMILY = Family(
    commands=(*_FORWARDED.values(), _SPAWN_PROP, _INSPECT),
    functions=(
        *(forwards(f"world.{name}", target) for name, target in _FORWARDED.items()),
        queues(
            "world.spawn_prop",
            _SPAWN_PROP,
            "key",
            "from",
            Param(
                "options",
                Table(_THROW.name, *_THROW.fields.values(), ignores_unknown=True),
                "Where.",
                flattened=True,
            ),
        ),
        _INSPECT_FUNCTION,
        queues(
            "world.tuning",
            _INSPECT,
            param(KEY),
            param(_DOMAIN),
            doc="Asks for the tuning in use, which arrives as the value of a receipt.",
            requested=True,
            compose=lambda f: {"key": f["key"], "system": f"world_tuning:{f['domain']}"},
        ),
    ),
    constants={"capabilities.world_tuning": 1, "world.version": 1},
    events=(
        Event(
            "living_world",
            "A skater, a pedestrian or a car of the game has done something.",
            (
                Field("event", Choice(*_HAPPENINGS.split()), "What happened in the living world."),
                *optional(_DETAILS, Anything(), "A detail of some living_world events."),
            ),
        ),
    ),
)
