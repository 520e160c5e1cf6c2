"""What a mod can observe of the Lua functions that make up the game's `sdk` table.

Those wrappers run in the mod's own Lua state. So they spend its instruction budget, and they use
whatever the mod has put in the standard globals and in `sdk`. The costs were counted by running the
game's own wrappers under a hook. docs/limits.md has the method.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .model import SdkFunction
from .spec.scalars import Boolean
from .spec.tables import REQUIRED, Table

_SUBMIT_COST = 5
"""A wrapper that only passes its arguments on costs this, and one more for each."""
_NEXT_SOURCE_COST = 2
OMITTED_TABLE_COST, OMITTED_VALUE_COST = 2, 1
"""What a query costs more when its last argument is left out."""


@dataclass(frozen=True)
class Wrapper:
    """One wrapper's cost, and what it depends on."""

    cost: int
    """Instructions with an empty options table, without those of the function in `calls`."""
    uses: tuple[str, ...] = ()
    """The standard globals that every call uses."""
    calls: str = ""
    """The function that it calls through `sdk`."""
    extra: Mapping[str, int] = field(default_factory=dict)
    """Instructions to add in special cases. `item` is for each entry that a search passes, and
    `absent` (1 by default) for each table that is missing on the way into the snapshot."""


def _listed(text: str, *uses: str) -> dict[str, Wrapper]:
    """The wrappers in `text`, where a number is the cost of the names that follow it."""
    wrappers, cost = {}, 0
    for word in text.split():
        if word.isdigit():
            cost = int(word)
        else:
            wrappers[word] = Wrapper(cost, uses)
    return wrappers


_TYPE = ("type",)
_CHECKS = ("assert", "type")
_MESH_DATA = Wrapper(
    23,
    extra={"positions": 9, "normals": 9, "indices": 12, "uvs": 4, "colors": 4}
    | {"nested uvs": 9, "nested colors": 17},
)
_BOTH_APIS = _listed("0 read_text 3 time.cancel") | {
    "time.after": Wrapper(55, (*_CHECKS, "pairs"), extra={"item": 2}),
}
_API_1 = _listed(
    """4 player.read animation.info vehicle.input 5 net.info 7 input.down
    10 vehicle.spawn 9 vehicle.reset"""
) | {
    "input.action": Wrapper(18, _CHECKS),
    "net.read": Wrapper(17, ("tostring",)),
    "vehicle.read": Wrapper(11, extra={"absent": -1}),
}
_API_2 = (
    _listed(
        """3 assets.objects 4 player.detach_error 6 player.detaching
        7 engine.systems player.detach loading.hold loading.release
        8 input.down graphics.set_transform physics.debug_colliders audio.stop audio.redeliver
        world_audio.update world_audio.announce player.attach camera.rig camera.follow
        9 graphics.node_transform audio.post world_audio.spawn world_audio.event minimap.show
        triggers.set_enabled challenges.set_enabled career.set_flag career.grant_reward
        loading.retail 10 graphics.set_visible audio.subscribe 11 camera.watch loading.timing
        12 camera.clear_follow replay.set_limits loading.coach_frank
        14 audio.watch music.play_playlist music.queue_playlist
        15 audio.set_mixmap_input loading.hint loading.stat 16 commands.request world.spawn_prop
        18 replay.set_camera 19 audio.update 20 physics.joint_spring 21 physics.add_collider
        24 input.rumble 40 physics.revolute physics.prismatic
        51 graphics.mesh_buffer graphics.light 59 audio.play"""
    )
    | _listed(
        """11 physics.velocity_at input.override_action
        12 physics.effective_inv_mass physics.local_ang_accel_impulse player.read player.physics
        player.skaters input.pad net.info session.info camera.angle audio.info world_audio.info
        14 physics.contacts physics.touching menus.info music.state career.get
        17 volumes.read world_audio.read 18 challenges.on career.on
        19 physics.read triggers.configure music.caption
        20 triggers.track triggers.teleporter challenges.configure 22 music.playing challenges.run
        24 triggers.list challenges.list 25 physics.raycast menus.value 27 triggers.inside
        28 audio.mixmap_inputs audio.tuned 29 audio.handle 31 input.controllers
        47 graphics.mesh 66 physics.spring_ray""",
        "type",
    )
    | _listed("9 session.transfer 10 session.teleport", "tostring")
    | {
        "audio.events": Wrapper(39, _TYPE, extra={"new rows": 10}),
        "audio.global": Wrapper(32, _TYPE, extra={"not watched": 6}),
        "audio.mixmap": Wrapper(43, ("type", "ipairs"), extra={"item": 3, "nil": -4}),
        "audio.tuning": Wrapper(14, calls="engine.inspect"),
        "bodies.angular_impulse": Wrapper(15),
        "bodies.impulse": Wrapper(16),
        "bodies.read": Wrapper(18, extra={"item": 4, "board": 2, "mod": -11}),
        "camera.clear": Wrapper(5, calls="camera.clear_follow"),
        "challenges.get": Wrapper(10, ("ipairs",), "challenges.list", {"item": 3}),
        "commands.result": Wrapper(15, extra={"nil": -3}),
        "engine.inspect": Wrapper(9, calls="commands.request"),
        "engine.read": Wrapper(18, extra={"input": -5, "commands": -8, "field": -2}),
        "graphics.mesh_buffer_append": _MESH_DATA,
        "graphics.mesh_buffer_write": _MESH_DATA,
        "graphs.read": Wrapper(8, calls="engine.read"),
        "input.action": Wrapper(20, _CHECKS, extra={"with action names": 9}),
        "input.controller": Wrapper(37, _CHECKS, extra={"none active": -21}),
        "net.players": Wrapper(7, calls="net.info"),
        "net.read": Wrapper(24, ("type", "tostring")),
        "player.attached": Wrapper(14, _TYPE, extra={"absent": 0}),
        "player.contacts": Wrapper(7, calls="player.physics"),
        "player.joints": Wrapper(7, calls="player.physics"),
        "player.parts": Wrapper(7, calls="player.physics"),
        "player.skater": Wrapper(9, ("tostring",), "player.skaters"),
        "rig.configure_joint": Wrapper(7, calls="player.set_joint"),
        "rig.contacts": Wrapper(11, calls="rig.read"),
        "rig.joints": Wrapper(11, calls="rig.read"),
        "rig.parts": Wrapper(11, calls="rig.read"),
        "rig.read": Wrapper(5, extra={"fields": 3}),
        "rig.reset": Wrapper(5, calls="player.reset_joints"),
        "rig.reset_joint": Wrapper(6, calls="player.reset_joint"),
        "rig.reset_part": Wrapper(7, calls="rig.configure_part"),
        "triggers.get": Wrapper(10, ("ipairs",), "triggers.list", {"item": 5}),
        "ui.canvas": Wrapper(18, ("pairs", "type")),
        "world.tuning": Wrapper(9, calls="engine.inspect"),
    }
)
WRAPPERS = {1: _BOTH_APIS | _API_1, 2: _BOTH_APIS | _API_2}
"""By API and name. A function that is not listed only passes its arguments on as a command."""

TIMER_GLOBALS = {1: ("pairs", "table", "ipairs"), 2: ("next", "pairs", "table", "ipairs")}
"""By API, the globals with which the game runs the timers after each frame's `on_update`."""


def wrapper_of(function: SdkFunction, api: int) -> Wrapper:
    return WRAPPERS[api].get(function.name) or Wrapper(_SUBMIT_COST + len(function.params))


def option_savings(table: Table) -> dict[str, int]:
    """For each option that a wrapper copies, the instructions saved by not using its default."""
    savings = dict.fromkeys(table.names, 0)
    for option in table.fields.values():
        if option.default in (None, REQUIRED) or isinstance(option.spec, Boolean):
            continue
        is_vector = isinstance(option.default, tuple | list) and option.default
        saved = 2 + len(option.default) if is_vector else 1
        for source in reversed(option.sources or (option.name,)):
            savings[source] += saved
            saved += _NEXT_SOURCE_COST
    return savings
