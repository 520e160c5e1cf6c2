"""`sdk.camera`."""

import math

from ...numbers import f32
from ..common import BOOLEAN, KEY, PEER_ID, POINT, VECTOR, within
from ..spec.base import Constraint
from ..spec.lists import Vector
from ..spec.scalars import Choice, Integer, Key, Number
from ..spec.tables import Field, Table, TableRule, rule
from ..values import bad_value
from ..wrappers import as_text, command, forwards, options, param, queues
from .values import WORLD_POSITION, peer

_RIG_OPTIONS = Table(
    "CameraRig",
    Field("mode", Choice("chase", "hood", variant=True), "Behind the body, or on it.", "chase"),
    Field("distance", Number(1, 20), "Metres behind the body.", 5.8),
    Field("distance_gain", Number(0, 10), "Added to distance at speed_reference.", 1.8),
    Field("height", Number(0.2, 8), "Metres above the body.", 1.9),
    Field("height_gain", Number(0, 3), "Added to height at speed_reference.", 0.25),
    Field("target_height", Number(-2, 5), "It looks this far above the body.", 0.78),
    Field("look_ahead", Number(0, 0.5), "It looks this many seconds ahead.", 0.12),
    Field("velocity_heading", Number(0, 0.5), "How far it swings towards the motion.", 0.18),
    Field("spring_hz", Number(0.5, 12), "How quickly it catches up.", 2.8),
    Field("heading_half_life", Number(0.01, 2), "Seconds to follow half of a turn.", 0.14),
    Field("acceleration_lag", Number(0, 0.1), "How far acceleration leaves it behind.", 0.018),
    Field("speed_reference", Number(10, 100), "The speed of full gain, in m/s.", 55.556),
    Field("fov", Number(25, 100), "The field of view, in degrees.", 55),
    Field("fov_gain", Number(0, 20), "Added to fov at speed_reference.", 8),
    Field("near", Number(0.02, 1), "Nothing nearer than this is drawn.", 0.07),
    Field("collision_radius", Number(0.08, 1), "The gap that it keeps from walls.", 0.28),
    Field("collision", BOOLEAN, "False lets it pass through walls.", True),
    Field("hood_offset", Vector(within(10)), "Where it sits in hood mode.", (0, 0.48, 1.05)),
    rules=(
        rule(
            "fov and fov_gain add up to at most 110",
            "fov_gain fov",
            lambda gain, fov: f32(fov + gain) <= 110,
        ),
    ),
)
_PIXELS = Constraint(Integer(64, 512, bits=32), "a multiple of 16", lambda n: n % 16 == 0)
_CAPTURE_OPTIONS = Table(
    "Capture",
    WORLD_POSITION,
    Field("look_at", POINT, "What it points at."),
    Field("fov", Number(0.2, 2.5), "The field of view, in radians.", math.radians(70)),
    Field("width", _PIXELS, "In pixels.", 256),
    Field("height", _PIXELS, "In pixels.", 256),
    rules=(
        rule(
            "look_at is at least 1 mm from position",
            "look_at position",
            lambda target, eye: math.dist(target, eye) >= 0.001,
            "capture look_at must differ from position",
        ),
    ),
)


def _check_peer_size(text: str | None) -> None:
    if text and int(text) >= 2**64:
        raise bad_value("is too large", "use an id of sdk.net.players()", "peer")


_FOLLOW = command(
    "camera_follow",
    "Makes the camera trail a body. One mod at a time can have the camera.",
    Field("body", Key(), "The body's key; nil gives the camera back.", None),
    Field("offset", VECTOR, "Where the camera is, in the body's frame.", (0, 2.5, -6)),
)
_RIG = command(
    "camera_rig",
    "Gives a body a smoothed driving camera.",
    Field("body", Key(), "The body's key."),
    Field("options", _RIG_OPTIONS, "How it follows."),
)
_WATCH = command(
    "camera_watch",
    "Points the camera at another player.",
    Field("peer", peer(least=0), "The player's id; nil gives the camera back.", None),
    rules=(TableRule("peer fits in 64 bits", ("peer",), _check_peer_size, "invalid peer"),),
)
_FORWARDED = {
    "follow": _FOLLOW,
    "set": command(
        "camera_set",
        "Holds the camera still.",
        WORLD_POSITION,
        Field("look_at", POINT, "What it points at.", None),
    ),
    "capture": command(
        "camera_capture",
        "Renders a second view for a mesh buffer to show. A mod can have 2.",
        KEY,
        Field("options", _CAPTURE_OPTIONS, "The view."),
        rank=2,
    ),
    "clear_capture": command(
        "camera_clear_capture", "Removes a capture, if it exists.", KEY, clears=True
    ),
}
_RELEASES = "Gives the camera back to the game."

COMMANDS = (*_FORWARDED.values(), _RIG, _WATCH)
FUNCTIONS = (
    *(forwards(f"camera.{name}", target) for name, target in _FORWARDED.items()),
    queues("camera.clear", _FOLLOW, doc=_RELEASES, clears=True),
    queues("camera.clear_follow", _FOLLOW, doc=_RELEASES, clears=True),
    queues("camera.rig", _RIG, "body", options(_RIG_OPTIONS)),
    queues(
        "camera.watch",
        _WATCH,
        param(_WATCH.table.fields["peer"], adapt=as_text, written_as=PEER_ID),
    ),
)
