"""The codes about clip files."""

from . import Group

RIDER_BONE_NAMES = Group.RIDER.error(
    "rider-bone-names",
    """`bone_names` is not the game's list of bones.

    It must match in length, order and letter case. The built-in list has not been compared with a
    running game; if yours differs, give it as `bones` in `[rider]` of skatemod.toml.
    """,
)
RIDER_BONE_ORDER = Group.RIDER.error(
    "rider-bone-order",
    """The right bones are listed in the wrong order.

    Reorder the matrices of every frame along with the names. Sorting the names alone would move
    each pose onto another bone.
    """,
)
RIDER_MIXAMO_NAMES = Group.RIDER.error(
    "rider-mixamo-names",
    """The clips are for a Mixamo skeleton.

    Renaming is not enough, since the bones' axes and number differ. Retarget the animation with
    `skatemod import-rider`.
    """,
)
RIDER_FRAME_SIZE = Group.RIDER.error(
    "rider-frame-size",
    """A frame does not have one matrix for each bone.

    Write the identity matrix for a bone that your rig lacks.
    """,
)
RIDER_ROW_MAJOR = Group.RIDER.error(
    "rider-row-major",
    """The matrices are written row by row.

    The game reads columns, with the translation in items 12 to 14, counting from 0. Blender and
    NumPy list rows: transpose before flattening.
    """,
)
RIDER_CENTIMETRES = Group.RIDER.error(
    "rider-centimetres",
    """The clips are in centimetres.

    FBX and Mixamo rigs are, or carry a scale of 0.01 to make up for it. Export in metres with the
    scale applied.
    """,
)
RIDER_MATRIX = Group.RIDER.error(
    "rider-matrix",
    """A bone's matrix is not a plain rotation and translation.

    Its three axes must be 0.9 to 1.1 long and not mirrored, its last row 0, 0, 0, 1, and for a
    rider its translation within 20 m. Unused clips are tested too. Do not hide the board with a
    scale of 0: the game hides it by itself.
    """,
)
CLIP_MISSING = Group.RIDER.error(
    "clip-missing",
    """A slot of `animations` names a clip that the file lacks.

    Correct the name, in which letter case counts, or leave the slot out.
    """,
)
CLIPS_UNUSED = Group.RIDER.note(
    "clips-unused",
    """The mod has a clip file that nothing names, so the game never plays it.

    Name it in `animations.file` of the vehicle definition, and its clips in the slots. Until then
    the rider is hidden, and the file's own faults are warnings.
    """,
)
CLIP_NOT_REPLACEABLE = Group.RIDER.error(
    "clip-not-replaceable",
    """A file for `sdk.animation.replace` has a clip that cannot be replaced.

    Only seven ollie, shuvit and 360 flip clips can; the message lists them.
    """,
)
POSES_INVALID = Group.RIDER.error(
    "poses-invalid",
    """A `.poses.json` file is damaged, or does not fit its figure.

    `skatemod.vehicle` plays it on the rider of an API 2 vehicle. `skatemod import-rider` writes it.
    """,
)
