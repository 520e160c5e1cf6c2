"""The game's Camera Angle setting, and the tuning of its camera shots."""

from ...common import TEXT, within
from ...family import Family
from ...spec.lists import MapOf
from ...spec.scalars import Choice, Number
from ...spec.tables import Field, Table
from ...wrappers import command, forwards, reads
from ..values import matching

_ANGLE = Choice("low", "high", variant=True)
_SHOT = matching("[a-z0-9_]+", 64, "a-z, 0-9 and _")
_PATCH = Table(
    "ShotPatch",
    Field("PositionDistance", Number(0, 50), "Metres from the skater.", None),
    Field("PositionElevation", within(90), "Degrees above the skater.", None),
    Field("PositionHeading", within(360), "Degrees around the skater.", None),
    Field("FramingPitch", within(90), "Degrees of pitch.", None),
    Field("FramingRoll", within(180), "Degrees of roll.", None),
    Field("FramingYaw", within(180), "Degrees of yaw.", None),
    Field("FramingLensLength", Number(1, 200), "The focal length.", None),
    Field("ReferenceBoardOffset", within(5), "Moves the point that it follows.", None),
    *(
        Field(f"Smoothing{what}", Number(0, 100), f"Smooths the {what.lower()}.", None)
        for what in ("Direction", "Elevation", "Yaw", "Pitch")
    ),
    Field("TransitionTime", Number(0, 10), "Seconds to blend into the shot.", None),
)
_SET = command(
    "camera_angle",
    "Overrides the player's Camera Angle setting. One mod at a time can.",
    Field("angle", _ANGLE, "The angle; nil gives the choice back.", None),
)
_TUNE = command(
    "camera_shot_tune",
    "Changes one of the game's camera shots. A shot can be tuned by one mod at a time.",
    Field("shot", _SHOT, 'Its name, such as "bl_chase".'),
    Field("patch", _PATCH, "Replaces the mod's earlier patch; nil restores the shot.", None),
)
_STATE = Table(
    "CameraAngle",
    Field("selected", _ANGLE, "The player's setting."),
    Field("active", _ANGLE, "The angle in use."),
    Field("owner", TEXT, "The mod that overrides it.", None),
    Field("shot", TEXT, "The current shot."),
    Field("tuned", MapOf(TEXT), "For each tuned shot, the mod that tunes it."),
)
_SNAPSHOT = Table("Snapshot", Field("camera_angle", _STATE, "The camera's angle and shot."))

FAMILY = Family(
    functions=(
        forwards("camera.set_angle", _SET),
        forwards("camera.tune_shot", _TUNE),
        reads("camera.angle", "The angle and the shot.", _SNAPSHOT, ("camera_angle",), fallback={}),
    ),
    commands=(_SET, _TUNE),
    constants={"capabilities.camera": 4},
    extensions=(_SNAPSHOT,),
    first_snapshot={
        "camera_angle": {"selected": "high", "active": "high", "shot": "", "tuned": {}}
    },
)
