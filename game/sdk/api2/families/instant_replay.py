"""`sdk.replay`: the instant replay."""

from ...common import BOOLEAN, INTEGER, NUMBER, TEXT
from ...family import Family
from ...spec.lists import ListOf
from ...spec.scalars import Choice, Integer, Number
from ...spec.tables import Field, Table
from ...wrappers import command, flattened, forwards, queues
from ..values import one_line, optional

_OPEN = command(
    "replay_open", "Opens the replay at its newest frame; not in multiplayer.", leaves_state=False
)
_MARKER = command(
    "replay_marker",
    "Marks the newest frame of the replay. The last 50 marks are kept.",
    Field("label", one_line(64, least=1), "The mark's name."),
)
_LIMITS = command(
    "replay_set_limits",
    "Changes how much is recorded. With no fields, it restores the game's limits.",
    *optional("max_frames", Integer(60, 36_000, bits=32), "Frames kept; at first 5,400."),
    *optional("byte_budget", Integer(2**20, 2**30), "Bytes kept."),
    *optional("share_max_seconds", Integer(1, 600, bits=32), "The longest edit that can be saved."),
    may_restore=True,
)
_CAMERA = command(
    "replay_set_camera",
    "Changes the replay's cameras. With no fields, it restores the game's.",
    *optional("collide playback_collide", BOOLEAN, "Keeps cameras out of walls."),
    *optional("radius", Number(0, 2), "The gap that a camera keeps from walls."),
    *optional("leash", Number(1, 1000), "How far a camera can go."),
    *optional("follow_eye", Choice("camera", "camera_full", "skater"), "What a camera follows."),
    *optional("fill_section", BOOLEAN, "A chosen camera covers the whole section."),
    may_restore=True,
)
_MARK = Table(
    "ReplayMarker",
    Field("time", NUMBER, "In seconds."),
    Field("label", TEXT, "Its name."),
    Field("owner", TEXT, "The id of the mod that set it."),
)
_STATE = Table(
    "ReplayState",
    Field("active", BOOLEAN, "The replay is showing."),
    *(Field(name, NUMBER, "A time in the recording.") for name in ("cursor", "start", "end")),
    *(Field(name, INTEGER, "What is recorded.") for name in ("frames", "bytes")),
    *(Field(name, INTEGER, "The limit in use.") for name in ("max_frames", "byte_budget")),
    Field("markers", ListOf(_MARK), "The marks, oldest first."),
)

FAMILY = Family(
    commands=(_OPEN, _MARKER, _LIMITS, _CAMERA),
    functions=(
        forwards("replay.open", _OPEN),
        forwards("replay.marker", _MARKER),
        queues("replay.set_limits", _LIMITS, flattened(_LIMITS, "options", "ReplayLimits")),
        queues("replay.set_camera", _CAMERA, flattened(_CAMERA, "options", "ReplayCamera")),
    ),
    constants={"capabilities.replay": 1, "replay.version": 1},
    extensions=(Table("Snapshot", *optional("replay_state", _STATE, "The instant replay.")),),
)
