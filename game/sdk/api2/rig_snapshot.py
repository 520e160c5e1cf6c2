"""The bodies in API 2's snapshot: the mod's own, and the skater's ragdoll."""

from dataclasses import replace

from ..common import BOOLEAN, INTEGER, NUMBER, QUATERNION, TEXT, VECTOR
from ..spec.base import Anything
from ..spec.lists import ListOf
from ..spec.scalars import Choice
from ..spec.tables import Field, Table

_ROTATION = Field("rotation", QUATERNION, "Its orientation.")
_SPIN = Field("angvel", VECTOR, "Its spin, in radians per second.")
MOD_BODY = Table(
    "Body",
    Field("position", VECTOR, "The body's origin, which need not be its centre of mass."),
    _ROTATION,
    Field("linvel", VECTOR, "The velocity of its centre of mass."),
    _SPIN,
    Field("speed", NUMBER, "The length of linvel."),
    Field("mass", NUMBER, "Kilograms."),
    Field("force", VECTOR, "The last force that the mod gave it."),
    Field("torque", VECTOR, "The last torque that the mod gave it."),
    Field("player_overlapping", BOOLEAN, "The local skater or board meets it."),
)
_NATIVE = (
    Field("kind", Choice("skater", "board"), "Whose body it is."),
    Field("index", INTEGER, "Its index, from 0."),
    Field("position", VECTOR, "Its centre of mass."),
    _ROTATION,
    Field("velocity", VECTOR, "Its velocity."),
    _SPIN,
    Field("inverse_mass", NUMBER, "One over its mass."),
    Field("inverse_inertia", ListOf(VECTOR), "Three columns, in the world's frame."),
    Field("state_flags", INTEGER, "4 when dynamic, 2 frozen, 1 static."),
)
_FRICTION = (
    Field("static_friction", NUMBER, "Friction at rest."),
    Field("dynamic_friction", NUMBER, "Friction in a slide."),
)
_PART = Table(
    "RigPart",
    *_NATIVE,
    Field("name", TEXT, "The bone's name."),
    Field("joint", INTEGER, "The joint whose child it is.", None),
    Field("collision_enabled", BOOLEAN, "Whether it collides."),
    Field("animation_drives", BOOLEAN, "Whether animation moves it."),
    Field("possession_drives", BOOLEAN, "Whether possession drives move it."),
    Field("material", Table("Material", *_FRICTION), "Its surface."),
    Field(
        "override",
        Table(
            "PartOwner",
            Field("owner", TEXT, "The mod's id."),
            Field("options", Anything(), "What that mod set."),
        ),
        "The override in force.",
        None,
    ),
)
ANY_BODY = Table(
    "AnyBody",
    *(replace(field, default=None) for field in (_PART.fields | MOD_BODY.fields).values()),
)
_LOAD = Table(
    "JointLoad",
    Field("linear_impulse", VECTOR, "On the child, in the last step."),
    Field("angular_impulse", VECTOR, "On the child, in the last step."),
    Field("force", VECTOR, "linear_impulse for each second."),
    Field("torque", VECTOR, "angular_impulse for each second."),
    Field("solver_words", ListOf(INTEGER), "The solver's raw data."),
)
_JOINT = Table(
    "RigJoint",
    Field("index", INTEGER, "Its index, from 0."),
    Field("name", TEXT, 'Such as "JOINT_LEFT_LEG_FOOT".'),
    Field("parent", INTEGER, "The part nearer to the hips."),
    Field("child", INTEGER, "The part further out."),
    Field("swing_limit", NUMBER, "How far it bends, in radians."),
    Field("twist_limit", NUMBER, "How far it twists, in radians."),
    Field("free_swing", BOOLEAN, "It bends without limit."),
    Field("free_twist", BOOLEAN, "It twists without limit."),
    Field("enabled", BOOLEAN, "It holds its parts together."),
    Field("drive_enabled", BOOLEAN, "Animation moves its child."),
    Field("possession_enabled", BOOLEAN, "Possession drives move its child."),
    Field("override_owner", TEXT, "The id of the mod that overrides it.", None),
    Field("parameters", ListOf(INTEGER), "The solver's raw settings."),
    Field("frames", ListOf(INTEGER), "The solver's raw frames."),
    Field("load", _LOAD, "What it carried in the last step.", None),
)
_SIDE = Table(
    "ContactSide",
    Field("kind", Choice("world", "board", "skater", "external", "remote"), "What was touched."),
    Field("index", INTEGER, "Its index; the world has none.", None),
    Field("solid_id", TEXT, "For an external body.", None),
    Field("owner", TEXT, "For a mod's body, the mod's id.", None),
    Field("key", TEXT, "For a mod's body, its key.", None),
    Field("peer", TEXT, "For a remote skater, the player's id.", None),
    Field("part_kind", Choice("board", "skater"), "For a remote skater.", None),
    Field("part", INTEGER, "For a remote skater, the part's index.", None),
)
_CONTACT = Table(
    "RigContact",
    Field("id", TEXT, "The same for every point between these two bodies."),
    Field("phase", Choice("begin", "stay", "end"), "Whether it is new, lasting or over."),
    Field("a", _SIDE, "One side. The skater can be either."),
    Field("b", _SIDE, "The other side."),
    Field("point", VECTOR, "Where they touch."),
    Field("normal", VECTOR, "The contact's normal."),
    Field("normal_force", VECTOR, "The force along the normal."),
    Field("friction_force", VECTOR, "The force along the surface."),
    Field("force", VECTOR, "Both together."),
    Field("impulse", VECTOR, "That force over one step."),
    Field("relative_velocity_before_solve", VECTOR, "The velocity of a, seen from b."),
    Field("closing_speed", NUMBER, "How fast they came together."),
    *_FRICTION,
    Field("material_tags", ListOf(INTEGER), "The surface type of each side."),
)
RIG = Table(
    "Rig",
    Field("tick", INTEGER, "The tick of the last step."),
    Field("dt", NUMBER, "That step's length."),
    Field("ragdoll", BOOLEAN, "The whole skater is limp."),
    Field("partial_ragdoll", BOOLEAN, "Part of the skater is limp."),
    Field("parts", ListOf(_PART), "The skater's bodies."),
    Field("board", ListOf(Table("BoardBody", *_NATIVE)), "Four wheels, two trucks, the deck."),
    Field("joints", ListOf(_JOINT), "The skater's joints."),
    Field("contacts", ListOf(_CONTACT), "What the skater and board touch."),
    Field("contacts_truncated", BOOLEAN, "There were too many contacts to list."),
)
