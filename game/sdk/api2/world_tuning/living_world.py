"""The `living_world` domain of `sdk.world.set_tuning`: skaters, pedestrians and traffic."""

import math
import re
from itertools import pairwise

from ...common import BOOLEAN, FRACTION, NUMBER, within
from ...spec.base import Constraint, Spec
from ...spec.lists import CheckedMap, ListOf, Vector
from ...spec.scalars import Choice, Integer, Number, Text
from ...spec.tables import Field, Table
from ..values import optional

MAX_NUMBER = 100_000
MAX_NAMED_ENTRIES = 256
BOUNDED = within(MAX_NUMBER)
NOT_NEGATIVE = Number(0, MAX_NUMBER)

_PHASES = ("rolling", "crouched", "air", "air_trick", "ground_trick", "off_board")
_DEGREES = Number(0, 180)
_TO_100 = Number(0, 100)
_TICKS = Integer(0, 36_000, bits=32)
_ENABLED = optional("enabled", BOOLEAN, "Turns it on or off.")


def _printable(most: int, least: int = 1) -> Spec:
    return Constraint(
        Text(most, least=least),
        "of ASCII without spaces",
        lambda text: bool(re.fullmatch("[!-~]*", text)),
    )


def _count(most: int, least: int = 0) -> Spec:
    return Integer(least, most, bits=32)


_SKATER_FADE = Table(
    "SkaterFade",
    *optional("fade_in_seconds fade_seconds bail_fade_lead_seconds", BOUNDED, "In seconds."),
    *optional("despawn_alpha", BOUNDED, "The opacity at which a skater is removed."),
    *optional("bail_fade", BOOLEAN, "Fades a fallen skater out before it respawns."),
)
_LINE_CHAIN = Table(
    "SkaterLineChain",
    *optional("radius", BOUNDED, "How far away the next line may start."),
    *optional("max_candidates", _count(256), "How many lines are considered."),
    *optional("blend_seconds", Number(0, 10), "The blend into the next line."),
    *optional("keep_facing", BOOLEAN, "Keeps the skater's direction between lines."),
    *optional("facing_rule", Choice("riding_entry", "per_node"), "When the direction is chosen."),
    *optional("steer_dead_zone_deg steer_full_deg", _DEGREES, "A steering angle, in degrees."),
    *optional(
        "fakie_high_speed fakie_low_speed fakie_slow_seconds fakie_spawn_seconds",
        NOT_NEGATIVE,
        "A threshold for riding fakie.",
    ),
    *optional("fallback_valid_m", NOT_NEGATIVE, "Beyond this, an invalid start is preferred."),
)
_PED_FADE = Table(
    "PedFade",
    *_ENABLED,
    *optional("distance", Vector(BOUNDED, size=2), "The near and far distance from the camera."),
    *optional("fade_in_seconds", BOUNDED, "In seconds."),
)
_CLIP_KEY = Constraint(
    Text(),
    f"PHASE, PHASE.STYLE, trick.NAME or fakie_channel, where PHASE is {', '.join(_PHASES)}",
    lambda key: bool(
        re.fullmatch(
            rf"(?s)fakie_channel|({'|'.join(_PHASES)})(\..{{1,64}})?|trick\..{{1,64}}", key
        )
    ),
)
_OBSTACLES = Table(
    "PedObstacles",
    *_ENABLED,
    *optional("held_is_obstacle moving_solid skaters", BOOLEAN, "Counts these as obstacles."),
    *optional(
        "min_half_extent moving_speed recut_fraction detour_margin target_snap step_height",
        BOUNDED,
        "Tunes how a path is planned around an obstacle.",
    ),
    *optional("skater_half_extents", Vector(), "Half the size of a skater as an obstacle."),
    *optional("contact_slide contact_slide_dot", NUMBER, "Tunes the slide around a moving body."),
    *optional("contact_slow_fraction contact_max_speed", BOUNDED, "A speed test of that slide."),
    *optional(
        """avoid_horizon avoid_ray_scale avoid_accel avoid_scale avoid_head_on_dot
        avoid_crossing_dot avoider_extent avoider_extent_tail""",
        NUMBER,
        "Tunes the side step away from a coming collision.",
    ),
    *optional(
        """path_turn_accel path_turn_full_deg path_turn_boost_deg path_turn_boost_rate
        path_turn_boost_max path_turn_radius controller_step""",
        BOUNDED,
        "Tunes the turn back to the path.",
    ),
    *optional("path_turn_max_deg", _DEGREES, "No turn back is made from this angle on."),
    *optional(
        "brake_decel brake_goal_radius brake_body_radius brake_away_fraction",
        BOUNDED,
        "Tunes the stop at the end of a path.",
    ),
)
_CAPSULE_RADIUS, _UP_TO_2, _MASS = Number(0.01, 2), Number(0, 2), Number(0.1, MAX_NUMBER)
_BODY_PART = Table(
    "PedBodyPart",
    Field("from", _printable(64), "The bone at one end of the capsule."),
    Field("to", _printable(64), "The bone at the other end."),
    Field("centre", FRACTION, "Where its middle is between them."),
    Field("radius", _CAPSULE_RADIUS, "In metres."),
    Field("half_length", _UP_TO_2, "In metres."),
    Field("mass", _MASS, "In kilograms."),
    *optional("friction", _UP_TO_2, "Of its surface."),
)
_PED_BODY = Table(
    "PedBody",
    *_ENABLED,
    *optional("parts", ListOf(_BODY_PART, 0, 8), "Replaces all the capsules."),
    *optional("look_ahead", FRACTION, "How far ahead contacts are looked for."),
    *optional("range", Number(0, 200), "Pedestrians are solid within this distance."),
    *optional("reaction_part", Integer(0, 7), "The part whose speed decides the reaction."),
    *optional("proxy", BOOLEAN, "Turns on the capsule that props bump into."),
    *optional("proxy_radius", _CAPSULE_RADIUS, "That capsule's radius."),
    *optional("proxy_half_length", _UP_TO_2, "Half that capsule's length."),
    *optional("proxy_mass", _MASS, "That capsule's mass."),
)
_PED_NAV = Table(
    "PedNavigation",
    *optional("steer_rate", Number(0, 1000), "How fast a walker turns."),
    *optional(
        "turn_edges",
        Constraint(
            Vector(_DEGREES, size=4),
            "in rising order",
            lambda v: all(a <= b for a, b in pairwise(v)),
        ),
        "The angles that separate the kinds of turn.",
    ),
    *optional(
        "stall_seconds stuck_distance stuck_seconds give_up_seconds yield_patience",
        Number(0, 60),
        "Tunes when a walker counts as stuck.",
    ),
    *optional("rewrite_range", Number(0), "How far an unreachable target may be moved."),
    *optional("crosswalk", Choice("off", "walk_signal"), "Whether walkers wait at crossings."),
)
_TRICKS = Table(
    "NpcTricks",
    *optional("mode", Choice("recorded", "profile", "none"), "Where their tricks come from."),
    *optional("gate_window min_air_frames", _TICKS, "In recorded frames."),
)
_TRICK_WEIGHT = Table(
    "TrickWeight",
    Field("trick", Integer(0, 331, bits=16, signed=True), "The trick's number."),
    Field("weight", NOT_NEGATIVE, "How often it is chosen."),
)
_TRICK_TABLES = Table(
    "TrickTables", *optional("regular nollie", ListOf(_TRICK_WEIGHT, 0, 64), "Replaces that table.")
)
_SIMULATED = Table(
    "NpcSimulated",
    *_ENABLED,
    *optional(
        "walk_back board_yaw air_steer bump reactions push push_right_foot auto_pump brake",
        BOOLEAN,
        "Turns that behaviour on or off.",
    ),
    *optional("radius", Number(0, 500), "Skaters are simulated within this distance."),
    *optional("max", _count(16), "How many are simulated."),
    *optional("respawn_seconds respawn_min respawn_max", Number(0, 60), "The wait after a bail."),
    *optional(
        "placement_hold_seconds respawn_hold_seconds", Number(0, 10), "The wait before steering."
    ),
    *optional("anticipation_distance", Number(0, 50), "How early a trick is prepared, in metres."),
    *optional("anticipation_frames", _count(600), "The same in recorded frames."),
    *optional("max_crossed_nodes", _count(60), "How many nodes of a line one tick may pass."),
    *optional("walk_arrive_distance", Number(0, 20), "A walk ends this close to the line."),
    *optional("walk_stuck_ticks", _TICKS, "A walk is given up after this long."),
    *optional("board_yaw_dead_zone", Number(0, math.pi / 2), "In radians."),
    *optional("board_yaw_mag_scale", _TO_100, "Scales the board's turn at take-off."),
    *optional(
        "air_steer_dead_zone_deg air_steer_full_deg push_max_heading_deg", _DEGREES, "In degrees."
    ),
    *optional("avoid_anchor_ticks", Number(0, 600), "How far ahead it aims while avoiding."),
    *optional("manual_value push_factor push_reduce brake_factor", FRACTION, "A factor."),
    *optional("reaction_radius", _TO_100, "Skaters react to a wipeout within this distance."),
    *optional("push_fast_speed brake_ramp", _TO_100, "In metres per second."),
    *optional("push_downhill_slope", within(10), "The slope that counts as downhill."),
)
_AVOID = Table(
    "NpcAvoid",
    *_ENABLED,
    *optional("max_entries", _count(64), "How many obstacles are considered."),
    *optional("skitch_cooldown_ticks", _count(3600), "The wait between two tows."),
    *optional(
        """radius_skater radius_pedestrian radius_vehicle radius_prop wide_cone_distance stop_gap
        stop_gap_far stop_gap_prop""",
        Number(0, 500),
        "In metres.",
    ),
    *optional("cone wide_cone stop_cone side_on_angle", Number(0, math.pi), "In radians."),
    *optional(
        """skater_radius speed_margin floor_headroom skitch_cos low_prop_height low_prop_time
        step_off_cap step_off_time""",
        _TO_100,
        "Tunes how obstacles are avoided.",
    ),
)
_WALK_BACK = Table(
    "NpcWalkBack",
    *optional(
        """plan_path_h plan_path_v goal_locate_radius start_locate_radius plan_direct_h
        plan_direct_v arrive_h arrive_v arrive_heading line_up_h line_up_v leg_h leg_v
        leg_epsilon_sq steer_full_lock steer_gain throttle_gain slow_along slow_gain throttle_floor
        floor_along stall_steer magnitude_cap move_step_sq move_anchor_sq turn_step turn_anchor""",
        Number(0),
        "Tunes the walk back to a line.",
    ),
    *optional(
        "stall_ticks stuck_waypoint_ticks stuck_stall_ticks stall_recovery_ticks",
        _TICKS,
        "In ticks.",
    ),
    *optional("push_period", _count(36_000, least=1), "In ticks."),
)
_LINE_CONTROLLER = Table(
    "NpcLineController",
    *optional(
        "wipe_out safe_slope stuck_clear_distance stuck_start_fraction stuck_start_approach",
        Number(0),
        "Tunes the recovery of a stuck skater.",
    ),
    *optional(
        """reposition_ahead reposition_past remembered_window reposition_interval safe_jump_frames
        safe_flag_frames stuck_clear_ticks stuck_hold_ticks stuck_gate_ticks resnap_frames""",
        _TICKS,
        "In ticks, nodes or recorded frames.",
    ),
    *optional("safe_run", _count(36_000, least=1), "How many good nodes in a row are safe."),
    *optional("stuck_limits", Vector(_TICKS, size=6), "The ticks allowed for each stage."),
)
_SKATER_PATH = Table(
    "SkaterPath",
    *optional("line_end_t", FRACTION, "How far along its last segment a line ends."),
    *optional(
        "lost_radius line_end_lost_radius lost_max_speed", Number(0), "When a skater is lost."
    ),
)
_BRAIN = Table(
    "PedBrain",
    *_ENABLED,
    *optional(
        """mood scatter_hold water_disables_seats hand_prop_skater_contact starting_hand_props
        skater_avoid_standing object_flee vehicle_flee vehicle_flee_away vehicle_flee_toward
        vehicle_flee_require_on_road vehicle_flee_require_flagged flee_releg_on_nav_done""",
        BOOLEAN,
        "Turns that behaviour on or off.",
    ),
    *optional(
        """warn_seconds know_about_seconds mood_want_memory_seconds conversation_turn_seconds
        conversation_gather_seconds reach_check_seconds attack_throw_lead_seconds
        skater_avoid_look_ahead skater_avoid_period""",
        _TO_100,
        "In seconds.",
    ),
    *optional(
        """wander_speed run_from_honker_speed attack_throw_speed light_throw_speed
        zombie_sprint_speed zombie_walk_speed skater_avoid_min_speed skater_avoid_jump_speed
        object_flee_min_speed flee_threat_speed_gate""",
        _TO_100,
        "In metres per second.",
    ),
    *optional(
        """unreachable_radius reach_snap_window scatter_arrival_radius run_from_honker_distance
        water_max_depth water_above attack_throw_jitter attack_throw_lift zombie_follow_distance
        zombie_arrive_distance zombie_sprint_distance zombie_ring_min zombie_ring_max
        skater_avoid_sense skater_avoid_radius skater_avoid_jump_radius object_flee_radius
        object_flee_lane_margin vehicle_flee_radius flee_leg flee_arrival_radius""",
        _TO_100,
        "In metres.",
    ),
    *optional(
        "skater_avoid_sector vehicle_flee_min_dot flee_side_blend",
        _TO_100,
        "Tunes the direction of a dodge or a flight.",
    ),
    *optional("scatter_seconds", Number(0, 3600), "How long pedestrians scatter; 0 for never."),
    *optional("scatter_channel_fade", Number(0, 10), "The fade of that animation."),
    *optional("warn_speech", Integer(0, 127, bits=32, signed=True), "The line of a warning."),
    *optional("trip_kind", Choice("Knockdown", "Standing"), "The fall after a failed takedown."),
    *optional(
        "trip_direction",
        Choice("FromFront", "FromBack", "FromLeft", "FromRight"),
        "That fall's direction.",
    ),
)
_HORN = Table(
    "TrafficHorn",
    *optional(
        "blocked_time obstacle_time approach_speed_kmh approach_seconds",
        _TO_100,
        "A threshold for honking.",
    ),
    *optional("enabled_chance blocked_long_chance", FRACTION, "A probability."),
)
_POPULATION = Table(
    "Population", *_ENABLED, *optional("density", Number(0, 4), "1 is the game's own.")
)
_FREE_PLAY = Table(
    "FreePlay",
    *optional("traffic pedestrians", FRACTION, "How many there are."),
    *optional("ai_skaters", BOOLEAN, "Whether there are other skaters."),
)

LIVING_WORLD = Table(
    "LivingWorldTuning",
    *optional("npc_draw_distance", BOUNDED, "Scales how far away they are drawn."),
    *optional("npc_grind_disttocog", FRACTION, "The height of a grinding skater over the board."),
    *optional("skater_fade", _SKATER_FADE, "How skaters fade in and out."),
    *optional("skater_line_chain", _LINE_CHAIN, "How a skater goes from one line to the next."),
    *optional("ped_fade", _PED_FADE, "How pedestrians fade in and out."),
    *optional(
        "skater_clips",
        CheckedMap(_CLIP_KEY, _printable(128), MAX_NAMED_ENTRIES),
        "The clip for each phase of skating.",
    ),
    *optional(
        "skater_blend_seconds",
        CheckedMap(Choice("default", *_PHASES, "trick_takeoff", "trick_air"), Number(0, 10)),
        "The blend into each phase.",
    ),
    *optional(
        "skater_stance",
        CheckedMap(_printable(64), Choice("regular", "goofy"), MAX_NAMED_ENTRIES),
        "The stance of each character.",
    ),
    *optional(
        "skater_stance_events",
        CheckedMap(Choice("board_backward", "mirrored", "switch"), _printable(64, least=0)),
        "The clip attribute for each change of stance; empty turns it off.",
    ),
    *optional("ped_obstacles", _OBSTACLES, "How pedestrians avoid props and bodies."),
    *optional("npc_skater_props", Table("NpcSkaterProps", *_ENABLED), "Skaters pushing props."),
    *optional("ped_body", _PED_BODY, "Pedestrians as solid bodies."),
    *optional("ped_nav", _PED_NAV, "How pedestrians find their way."),
    *optional(
        "ped_vehicle_contact",
        Table("PedVehicleContact", *_ENABLED, *optional("push", BOOLEAN, "Shoves them aside.")),
        "Cars touching pedestrians.",
    ),
    *optional("on_foot_vehicle_ground", BOOLEAN, "Lets the player stand on cars."),
    *optional("npc_tricks", _TRICKS, "How skaters choose tricks."),
    *optional(
        "skater_trick_profiles",
        CheckedMap(_printable(64), _TRICK_TABLES, MAX_NAMED_ENTRIES),
        "The tricks of each character or profile.",
    ),
    *optional("npc_simulated", _SIMULATED, "Skaters with real physics."),
    *optional("npc_avoid", _AVOID, "How skaters avoid obstacles."),
    *optional("npc_walk_back", _WALK_BACK, "How a skater walks back to its line."),
    *optional("npc_line_controller", _LINE_CONTROLLER, "How a stuck skater recovers."),
    *optional("skater_path", _SKATER_PATH, "How a skater follows its line."),
    *optional("ped_brain", _BRAIN, "How pedestrians behave."),
    *optional("traffic_horn", CheckedMap(_printable(64), _HORN, 16), "Each driver's horn."),
    *optional("skaters pedestrians vehicles", _POPULATION, "How many of these there are."),
    *optional("ambient_skaters", _count(8), "How many other skaters there are offline."),
    *optional("free_play", _FREE_PLAY, "The options of Free Play."),
    *optional("zombie", BOOLEAN, "Every pedestrian attacks the player."),
)
