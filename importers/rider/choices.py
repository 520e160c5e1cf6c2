"""The options of `import-rider`, checked before any file is read."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum

from ...base.errors import SkatemodError
from ...base.geometry.vectors import Vec3
from ...base.hints import did_you_mean, listing, quote
from ...game.rider.bones import PARENTS

MASK_GROUPS = {
    "UPPER": ("SPINE",),
    "ARMS": ("LEFTSHOULDER", "RIGHTSHOULDER"),
    "LEGS": ("LEFTUPLEG", "RIGHTUPLEG"),
}
BODY_BONES = tuple(PARENTS)[1 : tuple(PARENTS).index("SKATEBOARD_ROOT")]
_FARTHEST_CONTROL_M = 3


class Anchor(StrEnum):
    """The moment of a clip at which the hips are placed on the seat."""

    START = "start"
    END = "end"
    MEAN = "mean"
    NONE = "none"
    """The file's origin is the seat."""


class Hold(StrEnum):
    """Which limbs inverse kinematics keeps on the controls."""

    HANDS = "hands"
    FEET = "feet"
    BOTH = "both"
    NONE = "none"


@dataclass(frozen=True, kw_only=True)
class ClipEdit:
    """How an animation becomes a clip. Each field is the flag of that name; times are seconds."""

    take: str | None = None
    bone: Mapping[str, str] = field(default_factory=dict)
    """The node for any of the skater's bones."""
    start: str | float | None = None
    """A time or a marker's name, as is `end`."""
    end: str | float | None = None
    marker: Mapping[str, float] = field(default_factory=dict)
    anchor: Anchor | None = None
    turn: float = 0.0
    over: str | None = None
    blend_in: float = 0.0
    blend_out: float = 0.0
    weight: float = 1.0
    mask: Sequence[str] = ()
    additive: bool = False
    ik: Hold | None = None

    def __post_init__(self) -> None:
        check_range("--turn", self.turn, -360, 360)
        check_range("--blend-in", self.blend_in, 0, 3600)
        check_range("--blend-out", self.blend_out, 0, 3600)
        check_range("--weight", self.weight, 0, 1)
        self.masked_bones()
        self.given_bones()
        if self.over is not None and not self.is_layer:
            raise SkatemodError(
                "--over does nothing by itself",
                "add --mask, --additive, --weight, --blend-in or --blend-out",
            )

    @property
    def is_layer(self) -> bool:
        """Whether the animation is blended over another clip."""
        return bool(
            self.mask or self.additive or self.blend_in or self.blend_out or self.weight < 1
        )

    def flags_given(self) -> list[str]:
        usual = ClipEdit()
        names = [f.name for f in fields(self) if getattr(self, f.name) != getattr(usual, f.name)]
        return ["--" + name.replace("_", "-") for name in names]

    def masked_bones(self) -> list[str]:
        names = [_known("--mask", name, (*MASK_GROUPS, *BODY_BONES)) for name in self.mask]
        return [bone for name in names for bone in MASK_GROUPS.get(name, (name,))]

    def given_bones(self) -> dict[str, str]:
        return {_known("--bone", bone, BODY_BONES): node for bone, node in self.bone.items()}


def check_range(flag: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise SkatemodError(f"{flag} cannot be {value:g}", f"use {low:g} to {high:g}")


def check_control(flag: str, point: Vec3 | None) -> None:
    if point is not None and not math.hypot(*point) <= _FARTHEST_CONTROL_M:
        raise SkatemodError(
            f"{flag} is {math.hypot(*point):g} m from the seat",
            "give metres to the left of, above and ahead of the seat, such as 0.16,0.26,0.32",
        )


def _known(flag: str, name: str, known: Sequence[str]) -> str:
    bone = name.strip().upper()
    if bone not in known:
        help = did_you_mean(bone, known, f"use one of {listing(known, len(known))}")
        raise SkatemodError(f"{flag} does not know the bone {quote(name)}", help)
    return bone
