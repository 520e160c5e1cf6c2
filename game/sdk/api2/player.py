"""`sdk.player`, `sdk.rig` and `sdk.bodies`: the skater and its ragdoll."""

import math
from typing import Any

from ..common import BOOLEAN, PEER_PARAM, POINT, TEXT, within
from ..model import Arg, Local, Param, SdkFunction
from ..spec.lists import ListOf, Vector
from ..spec.scalars import Choice, Integer, Key, Number
from ..spec.tables import Field, Table, rule
from ..wrappers import command, forwards, queues, reads
from .physics import AT_POINT
from .rig_snapshot import ANY_BODY, RIG
from .snapshot import SNAPSHOT
from .values import ORIGIN, WORLD_POSITION

JOINT_COUNT = 22
PART_COUNT = 26
BOARD_BODY_COUNT = 7

DESTINATION = Field(
    "options",
    Table(
        "Destination",
        WORLD_POSITION,
        Field("heading", within(1000), "Radians about +Y; left out, the skater faces +Z.", None),
        Field("velocity", Vector(within(200)), "The velocity on arrival.", None),
    ),
    "Where to.",
)
_EXIT = Table(
    "Exit",
    Field("candidates", ListOf(Vector(within(100)), 0, 8), "Spots to try, by the body.", ()),
    Field("ground_snap", Number(0.1, 10), "How far to look for ground.", 3),
    Field("height", Number(0.5, 3), "The headroom needed.", 1.8),
    Field("radius", Number(0.1, 0.75), "The elbow room needed.", 0.3),
    rules=(rule("height is at least twice radius", "height radius", lambda h, r: h >= 2 * r),),
)
_JOINT = Field("joint", Integer(0, JOINT_COUNT - 1), "The joint's index.")
_ANGLE = Number(0.01, math.pi)
_JOINT_OPTIONS = Table(
    "JointOverride",
    Field("swing_limit", _ANGLE, "How far it bends, in radians.", None),
    Field("twist_limit", _ANGLE, "How far it twists, in radians.", None),
    Field("free_swing", BOOLEAN, "Lets it bend without limit.", None),
    Field("free_twist", BOOLEAN, "Lets it twist without limit.", None),
    Field("drive_enabled", BOOLEAN, "Whether animation moves its child part.", None),
    Field("enabled", BOOLEAN, "False lets the joint go.", None),
    Field("possession_enabled", BOOLEAN, "Whether possession drives move its child part.", None),
    Field("descendants", BOOLEAN, "Applies the drive settings further down the limb.", False),
)
_PART_OPTIONS = Table(
    "PartOverride",
    Field("motion", Choice("dynamic", "frozen", "static"), "How the part moves.", None),
    Field("collision", BOOLEAN, "Whether it collides.", None),
    Field("friction", Number(0, 10), "Of its surface.", None),
    Field("animation_drives", BOOLEAN, "Whether animation moves it.", None),
    Field("possession_drives", BOOLEAN, "Whether possession drives move it.", None),
)
_NATIVE_BODY = Table(
    "NativeBody",
    Field("kind", Choice("skater", "board"), "Whose body it is."),
    Field("index", Integer(0, PART_COUNT - 1), "Which of their bodies."),
    rules=(
        rule(
            f"the board's bodies are 0 to {BOARD_BODY_COUNT - 1}",
            "index kind",
            lambda index, kind: kind != "board" or index < BOARD_BODY_COUNT,
        ),
    ),
)
_REFERENCE = Table(
    "BodyReference",
    Field("kind", Choice("mod", "skater", "board"), "Whose body it is."),
    Field("key", TEXT, "For one of the mod's bodies.", None),
    Field("index", Number(), "For a body of the skater or the board.", None),
    ignores_unknown=True,
)

_SET_JOINT = command(
    "player_joint",
    "Overrides one of the skater's joints, replacing this mod's earlier override.",
    _JOINT,
    Field("options", _JOINT_OPTIONS, "The override."),
)
_RESET_JOINT = command("player_reset_joint", "Ends the override of a joint.", _JOINT, clears=True)
_RESET_JOINTS = command(
    "player_reset_joints", "Ends all of this mod's joint and part overrides.", clears=True
)
_PART = command(
    "rig_part",
    "Overrides one of the skater's parts, replacing this mod's earlier override.",
    Field("index", Integer(0, PART_COUNT - 1), "The part's index."),
    Field("options", _PART_OPTIONS, "The override; nil ends it.", None),
)
_IMPULSE = command(
    "native_impulse",
    "Kicks a body of the skater or the board.",
    Field("body", _NATIVE_BODY, "Which body."),
    Field("impulse", POINT, "The impulse, in the world's frame."),
    AT_POINT,
    Field("angular", BOOLEAN, "True spins the body instead of moving it."),
    outlasts_mod=True,
)
_FORWARDED = {
    "teleport": command("player_teleport", "Moves the skater.", DESTINATION, outlasts_mod=True),
    "suspend": command(
        "player_suspend",
        "Freezes and hides the skater, or lets it go on.",
        Field("suspended", BOOLEAN, "True freezes."),
    ),
    "attach": command(
        "player_attach",
        "Hides the skater and carries it along with a body.",
        Field("body", Key(), "The body's key."),
        Field("offset", POINT, "In the body's frame.", ORIGIN),
    ),
    "detach": command(
        "player_detach",
        "Puts the attached skater on foot beside the body, if there is room.",
        Field("options", _EXIT, "Where to look for room.", {}),
        rank=0,
        clears=True,
    ),
    "set_joint": _SET_JOINT,
    "reset_joint": _RESET_JOINT,
    "reset_joints": _RESET_JOINTS,
}


def _reads(name: str, doc: str, *path: Any, fallback: Any = None) -> SdkFunction:
    return reads(name, doc, SNAPSHOT, path, fallback=fallback)


def _kick(name: str, doc: str, own: str, angular: bool, *more: str) -> SdkFunction:
    native = Table(
        "NativeBody", *_NATIVE_BODY.fields.values(), rules=_NATIVE_BODY.rules, ignores_unknown=True
    )
    reference = Param("body", native, "Which body.", written_as=_REFERENCE)
    fixed = {"angular": angular}
    return queues(
        name, _IMPULSE, reference, "impulse", *more, doc=doc, fixed=fixed, for_mod_body=own
    )


COMMANDS = (*_FORWARDED.values(), _PART, _IMPULSE)
FUNCTIONS = (
    *(forwards(f"player.{name}", target) for name, target in _FORWARDED.items()),
    _reads("player.read", "The local skater.", "player", fallback={}),
    _reads("player.skaters", "Every player's skater, by id.", "skaters", fallback={}),
    reads(
        "player.skater",
        "One player's skater.",
        SNAPSHOT,
        ("skaters", Arg(0, as_string=True)),
        PEER_PARAM,
    ),
    _reads("player.physics", "The skater's ragdoll.", "player_physics", fallback={}),
    *(
        _reads(f"{space}.{part}", f"The ragdoll's {part}.", "player_physics", part, fallback={})
        for space in ("player", "rig")
        for part in ("parts", "joints", "contacts")
    ),
    _reads("player.attached", "The key of the body that carries the skater.", "attach", "body"),
    _reads("player.detaching", "Whether a detach is under way.", "detach_pending", fallback=False),
    _reads("player.detach_error", "Why the last detach failed.", "detach_error"),
    SdkFunction(
        "rig.read",
        "The skater's ragdoll, or only the named fields of it, which is cheaper.",
        (Param("fields", ListOf(Choice(*RIG.fields), takes_empty=True), "What to read.", None),),
        Local(),
        RIG,
    ),
    forwards("rig.configure_joint", _SET_JOINT),
    forwards("rig.reset_joint", _RESET_JOINT),
    forwards("rig.reset", _RESET_JOINTS),
    forwards("rig.configure_part", _PART),
    queues("rig.reset_part", _PART, "index", doc="Ends the override of a part.", clears=True),
    SdkFunction(
        "bodies.read",
        "A body of the mod (in on_fixed_update only), the skater or the board.",
        (Param("body", _REFERENCE, "Which body."),),
        Local(),
        ANY_BODY,
        may_be_nil=True,
    ),
    _kick("bodies.impulse", "Kicks any body.", "physics.impulse", False, "point"),
    _kick("bodies.angular_impulse", "Spins any body.", "physics.torque_impulse", True),
)
