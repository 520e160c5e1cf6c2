"""The skater's bones. The game reads them from its retail assets, so this list is unconfirmed."""

_SIDES = ("RIGHT", "LEFT")
_ARM = ("SHOULDER", "ARM", "FOREARM", "HAND")
_LEG = ("UPLEG", "LEG", "FOOT", "TOEBASE")


def _chain(parent: str | None, *bones: str) -> dict[str, str | None]:
    return dict(zip(bones, (parent, *bones), strict=False))


def _limbs(parent: str, parts: tuple[str, ...]) -> dict[str, str | None]:
    right, left = (_chain(parent, *(side + part for part in parts)) for side in _SIDES)
    return right | left


PARENTS: dict[str, str | None] = {
    "TRAJECTORY": None,
    **_chain(None, "HIPS", "SPINE", "SPINE1", "SPINE2", "SPINE3", "NECK", "NECK1", "HEAD"),
    **_limbs("SPINE3", _ARM),
    **_limbs("HIPS", _LEG),
    **_chain(None, "SKATEBOARD_ROOT", "TRUCK_FRONT", "RIGHT_WHEELFRONT"),
    "LEFT_WHEELFRONT": "TRUCK_FRONT",
    **_chain("SKATEBOARD_ROOT", "TRUCK_BACK", "LEFT_WHEELBACK"),
    "RIGHT_WHEELBACK": "TRUCK_BACK",
    **{
        f"{side}{part}_REPARENTED": "SKATEBOARD_ROOT"
        for part in ("TOEBASE", "HAND")
        for side in _SIDES
    },
}
"""Each bone's parent, in the order of a clip's matrices."""
BONES = tuple(PARENTS)

MIXAMO_BONES = {
    **{bone.lower(): bone for bone in ("HIPS", "SPINE", "SPINE1", "NECK", "HEAD")},
    "spine2": "SPINE3",
    **{(side + part).lower(): side + part for side in _SIDES for part in (*_ARM, *_LEG)},
}
"""The native bone for each `mixamo_name`."""

REPLACEABLE_CLIPS = (
    "R_ANTIC_OLLIE_N_0_INTO",
    "R_ANTIC_OLLIE_N_0_CYC",
    "R_ANTIC_360SHUVIT_N_0_CYC",
    "360FLIP_D_HIGH_G",
    "360FLIP_D_HIGH_A",
    "360FLIP_D_LOW_G",
    "360FLIP_D_LOW_A",
)
"""The stock clips that `sdk.animation.replace` can replace."""


def mixamo_name(name: str) -> str:
    return name.rpartition(":")[2].lower()
