"""Every domain of `sdk.world.set_tuning`. `living_world`, the largest, has a file of its own."""

from itertools import pairwise
from typing import Any

from ...common import BOOLEAN, FRACTION, NUMBER, RGB, within
from ...spec.base import Constraint, Spec
from ...spec.lists import CheckedMap, ListOf, Vector
from ...spec.scalars import Integer, Number, Text
from ...spec.tables import Field, Table, TableRule
from ...values import bad_value
from ..values import optional
from .living_world import BOUNDED, LIVING_WORLD, MAX_NAMED_ENTRIES, MAX_NUMBER, NOT_NEGATIVE

_POSITIVE = Number(above=0, high=MAX_NUMBER)
_NAME = Text(128, least=1)
_COUNT = Integer(bits=32)

_PROP = Table(
    "PropTuning",
    *optional(
        """contact_padding penetration_slop penetration_correction max_depenetration_per_tick
        restitution_threshold""",
        BOUNDED,
        "Tunes the prop's contacts.",
    ),
    *optional(
        "skater_push_mass push_transfer body_push_speed board_push_speed penetration_push_speed",
        BOUNDED,
        "Tunes how the skater pushes the prop.",
    ),
    *optional("stuck_release_ticks", _COUNT, "A stuck skater is let go after this long."),
    *optional(
        "collision_box",
        Table(
            "PropBox",
            Field("center", Vector(BOUNDED), "In the prop's frame."),
            Field("half_extents", Vector(_POSITIVE), "Half its size."),
        ),
        "Replaces the box that it collides as.",
    ),
    *optional("water_density", Number(10, 20_000), "Its density in water, in kg/m³."),
)
_SOLVER = Table(
    "PropSolver",
    *optional(
        "row_solver rest_snap bail_clamp skater_push_box skater_rows ground_reduction",
        BOOLEAN,
        "Turns that part of the solver on or off.",
    ),
    *optional("iterations", Integer(1, 256, bits=32), "Solver passes in each step."),
    *optional("sleep_energy", NOT_NEGATIVE, "Below this energy, a prop may sleep."),
    *optional("sleep_frames", Integer(1, 10_000, bits=32), "How long before it does."),
    *optional("max_sleeps_per_step", Integer(1, bits=32), "How many fall asleep in one step."),
    *optional(
        "bail_linear_factor bail_angular_factor bail_heavy_mass",
        NOT_NEGATIVE,
        "Limits a prop's motion in a bail.",
    ),
    *optional("bail_blend", FRACTION, "How strongly that limit acts."),
    *optional("walkable_mass", NOT_NEGATIVE, "The mass from which a prop can be walked on."),
    *optional("board_row_mass", Number(above=0, high=1000), "The board's mass against props."),
    *optional(
        "reduction_normal_dot reduction_plane_distance", NUMBER, "When ground contacts are merged."
    ),
    *optional("reduction_chunk", _COUNT, "How many are merged at once."),
)
_UPRIGHT = Table(
    "PropUpright",
    *optional("window_seconds tick_seconds", _POSITIVE, "In seconds."),
    *optional(
        "stop_angle_deg max_angle_deg dead_band_deg fallback_angle_deg", NOT_NEGATIVE, "In degrees."
    ),
    *optional(
        "gain_min gain_max gain_blend_start off_axis_spin command_rate",
        NOT_NEGATIVE,
        "Tunes how fast it rights itself.",
    ),
    *optional("block_yaw", BOOLEAN, "Keeps it from turning about the vertical."),
)
_PROPS = Table(
    "PropsTuning",
    *optional("default", _PROP, "For every prop."),
    *optional("by_template", CheckedMap(_NAME, _PROP, MAX_NAMED_ENTRIES), "For each type of prop."),
    *optional("solver", _SOLVER, "The physics of all props."),
    *optional("upright", _UPRIGHT, "How a prop is stood upright."),
)

_FRICTION = Vector(NOT_NEGATIVE, size=2)
_CURVE = Constraint(
    Vector(Vector(size=8), size=2),
    "the x values in rising order and then the y values",
    lambda curve: all(a <= b for a, b in pairwise(curve[0])),
)
_CONTROLLER = Constraint(Vector(size=4), "the last from 0 to 1", lambda gains: 0 <= gains[3] <= 1)
_CARRIED_PROP = Table(
    "CarriedProp",
    *optional(
        "material_held material_free material_free_upright",
        _FRICTION,
        "Static and dynamic friction.",
    ),
    *optional("upright_pair", BOOLEAN, "Uses material_free_upright while it stands."),
    *optional("record_272", BOOLEAN, "Applies record_272_speed_scale."),
    *optional(
        "restitution linear_drag angular_drag maximum_linear_velocity maximum_angular_velocity",
        NOT_NEGATIVE,
        "Tunes its motion.",
    ),
    *optional("mass", _POSITIVE, "In kilograms."),
    *optional("inertia_scale inertia_offset", Vector(BOUNDED), "Shapes its inertia."),
    *optional(
        "plugin_rotation_tolerance", Vector(BOUNDED), "Turned this far, pedestrians leave it."
    ),
    *optional("plugin_max_distance", NOT_NEGATIVE, "Moved this far, pedestrians leave it."),
)
_CARRY = Table(
    "CarryTuning",
    *optional("grab_bit placement_bit", Integer(0, 31, bits=32), "A button of the controller."),
    *optional("grab_range", BOUNDED, "How far the player reaches, in metres."),
    *optional("push_speed pull_speed side_speed turn_rate", NOT_NEGATIVE, "At full stick."),
    *optional(
        """grip_reach linear_clamp yaw_clamp relatch slew_per_tick yaw_rate_feedback let_go_distance
        follow_step hold_angle_limit hold_max_angle_to_horizontal record_272_speed_scale
        grab_end_exclusion hand_ik_enter hand_ik_rate hand_ik_reach""",
        NOT_NEGATIVE,
        "Tunes how a prop is held and moved.",
    ),
    *optional("linear_controller yaw_controller", _CONTROLLER, "Three gains and a filter."),
    *optional(
        "lever_rotation lever_yaw mass_speed inertia_yaw_gain hand_ik_curve root_yaw_gain",
        _CURVE,
        "A curve of eight points.",
    ),
    *optional("hold_box_extents", Vector(NOT_NEGATIVE), "Half the box in which a grip holds."),
    *optional("commanded_material", _FRICTION, "Static and dynamic friction while held."),
    *optional("upright_cos", within(1), "From this Y of its up axis, a prop counts as upright."),
    *optional(
        "drop_board apply_at_com yaw_replaces_torque ignore_vertical wake_on_command",
        BOOLEAN,
        "Turns that behaviour on or off.",
    ),
    *optional(
        "by_template", CheckedMap(_NAME, _CARRIED_PROP, MAX_NAMED_ENTRIES), "For each type of prop."
    ),
)
_PROP_SOUND = Table(
    "PropSound",
    *optional("material secondary", Integer(0, 143, bits=32, signed=True), "143 is none."),
    *optional("use_contact_material", BOOLEAN, "Uses the material that it hit."),
    *optional("impact_min impact_max", NOT_NEGATIVE, "The range of speeds, in m/s."),
    *optional("cooldown", Integer(0, 600, bits=32, signed=True), "The wait between two sounds."),
    *optional("speed_attenuation spin_attenuation loop_max_kmh", _POSITIVE, "A speed."),
    *optional("patch", Integer(0, 1000, bits=32, signed=True), "The set of looping sounds."),
)


def _check_copies(entities: dict[str, Any] | None) -> None:
    for name, original in (entities or {}).items():
        if name == original:
            help = "give the copy a new name"
            raise bad_value("is a copy of itself", help, "entities", name)


_VEHICLES = Table(
    "VehiclesTuning",
    *optional(
        "entities", CheckedMap(_NAME, _NAME), "New types of car, and what each is a copy of."
    ),
    *optional(
        "spawn_tables", CheckedMap(_NAME, ListOf(_NAME, 0, 256)), "The cars of each category."
    ),
    *optional("models", CheckedMap(_NAME, _NAME), "The model record of each type of car."),
    *optional("glbs", CheckedMap(_NAME, _NAME), "The GLB file of each model record."),
    *optional("paint_gain", Number(0, 8), "Scales the paint's colours."),
    rules=(TableRule("no entity is a copy of itself", ("entities",), _check_copies),),
)

DOMAINS: dict[str, Spec] = {
    "living_world": LIVING_WORLD,
    "props": _PROPS,
    "carry": _CARRY,
    "shadows": Table("ShadowsTuning", *optional("world_floor", RGB, "The darkest shadow.")),
    "backdrop": Table(
        "BackdropTuning", *optional("visible proxy_terrain", BOOLEAN, "Draws that distant scenery.")
    ),
    "respawn": Table(
        "RespawnTuning",
        *optional(
            "air_timeout_ticks", Integer(1, 216_000, bits=32), "A longer fall ends in a respawn."
        ),
    ),
    "exposure": Table(
        "ExposureTuning",
        *optional("meter_weights", RGB, "How much each colour counts."),
        *optional("meter_scale", Number(0, 100), "Scales the measured brightness."),
    ),
    "ghost": Table(
        "GhostTuning",
        *optional("enabled", BOOLEAN, "Fades the skater in after it is placed."),
        *optional("fade_in_seconds", Number(0, 60), "The length of that fade."),
        *optional("hold_alpha", FRACTION, "The opacity while the fade is held."),
    ),
    "decals": Table("DecalsTuning", *optional("opacity", FRACTION, "Of every decal on the map.")),
    "video_screens": Table(
        "VideoScreensTuning",
        *optional("enabled", BOOLEAN, "Shows a live picture."),
        *optional("width height", Integer(16, 2048, bits=32), "In pixels."),
        *optional("rate_hz", Number(1, 240), "Pictures each second."),
        *optional("max_distance", Number(1, 10_000), "It is live within this distance."),
    ),
    "prop_sounds": Table(
        "PropSoundsTuning",
        *optional("enabled", BOOLEAN, "Props make a sound when they hit something."),
        *optional(
            "types",
            CheckedMap(Constraint(Text(), "not empty", bool), _PROP_SOUND),
            "For each type of prop.",
        ),
    ),
    "vehicles": _VEHICLES,
}
