"""A valid example of every command that `api2-late` adds, with the limits of its fields."""
# ruff: noqa: E501

import math

from support.audio_cases import WORD, K, V, never, only, under
from support.sdk_limits import (
    BOOLEAN,
    FINITE,
    KEY,
    POINT,
    RGB,
    UNIT,
    Case,
    Limit,
    above,
    at_least,
    between,
    count,
    integer,
    text,
    vector,
    within,
    words,
)


def line(most, least=0):
    return Limit(text(most, least).accepted, [*text(most, least).refused, "a\nb"])


def to(high):
    return between(0, high)


U32 = integer(0, 2**32 - 1)
CAREER_ID = Limit(["a", "A.b-_9" + "z" * 58], ["", "a" * 65, "a b", "a:b"])
MENU_ID = Limit(["a", "A.b-_9" + "z" * 90], ["", "a" * 97, "a b"])
TEXT, FULL_TEXT = text(512), text(512, 1)
DESTINATION = {"options": {"position": V}}
FITTED = {"options.ground_fit options.on_board": BOOLEAN}
EXIT = {"position": V}
N = {"n": integer(1, 16)}


def career(function, **limits):
    fields = {name: limit.accepted[0] for name, limit in limits.items()}
    return [Case(f"career.{function} {' '.join(limits)}", fields, limits)]


def profile(pages, limits, foreign):
    return Case(
        "menus.profile page key options",
        {"page": pages[0], **K, "options": {}},
        {
            "page": Limit(pages, ["skills"]),
            "key": MENU_ID,
            **under("options", {**limits, foreign: never("a")}),
        },
    )


LATE_CASES = {
    "player_teleport": [Case("player.teleport options", DESTINATION, FITTED)],
    "session_teleport": [Case("session.teleport peer options", {"peer": "1", **DESTINATION}, FITTED)],
    "ui_central_message": [Case("ui.central_message text seconds", {"text": "a"}, {"text": Limit(["é" * 64], ["", "a" * 65, "a\nb"]), "seconds": above(0, 60)})],
    "ui_chase_alerts": [Case("ui.chase_alerts enabled", {"enabled": True}, {"enabled": Limit([False], [1, None])})],
    "input_rumble": [Case("input.rumble *", {"low": 0, "high": 0}, {"pad": integer(0, 3), "channel": integer(0, 1023), "low high": UNIT, "rate": to(600)})],
    "input_stop_rumble": [Case("input.stop_rumble pad", {}, {"pad": integer(0, 3)})],
    "minimap_icon": [Case("minimap.icon key options", {**K, **DESTINATION}, {"key": KEY, **under("options", {"position": POINT, "icon": text(64, 1), "angle": FINITE, "scale": above(0, 10), "fade": BOOLEAN, "max_distance": at_least(0), "colour": vector(UNIT, 4), "color": never([1] * 4)})})],
    "minimap_remove": [Case("minimap.remove key", K, {"key": KEY})],
    "minimap_show": [Case("minimap.show shown", {"shown": False})],
    "trigger_teleporter": [
        Case("triggers.teleporter key options", K, {"key": KEY}),
        Case("triggers.teleporter key options", {**K, "options": {"volume": "v", "exits": [EXIT]}}, under("options", {"volume": line(160, 1), "exits": Limit(count(1, 8, lambda n: EXIT).accepted, [[EXIT] * 9, {}]), "exits.1.position indicator_position": POINT, "exits.1.heading": FINITE, "exits.1.map": KEY, "title": line(128), "indicator indicator_style indicator_colour": line(64, 1)})),
    ],
    "water_look": [Case("graphics.water_look patch", {"patch": {}}, {"patch": only(None), **under("patch", {
        "enabled third_wave body_calming seamless_clock flowing_water fountain_water prop_water": BOOLEAN,
        "fountain_waves prop_bob_height": UNIT,
        "fountain_colour": RGB,
        "shallow_splash cascade_foam fountain_reflection": to(2),
        "wave_rate scroll_rate": to(4),
        "reflection_tint": vector(to(4)),
        "reflection_blur cascade_rate fountain_ripple": to(8),
        "prop_water_drag prop_water_spin_drag prop_fade_depth": to(20),
        "ripple_scale flowing_ripple_scale": between(0.1, 16),
        "ocean_swell": to(0.3),
        "ocean_swell_length": between(1, 400),
        "ocean_swell_speed": to(40),
        "fountain_tile": between(0.5, 100),
        "water_density": between(100, 5000),
        "prop_deep_float_density": between(10, 5000),
        "prop_heavy_density": between(10, 20_000),
        "prop_bob_period": between(0.5, 30),
        "prop_settle_speed": to(5),
    })})],
    "replay_open": [Case("replay.open", {})],
    "replay_marker": [Case("replay.marker label", {"label": "a"}, {"label": line(64, 1)})],
    "replay_set_limits": [Case("replay.set_limits *", {}, {"max_frames": integer(60, 36_000), "byte_budget": integer(2**20, 2**30), "share_max_seconds": integer(1, 600)})],
    "replay_set_camera": [Case("replay.set_camera *", {}, {"radius": to(2), "leash": between(1, 1000), "follow_eye": words("camera", "camera_full", "skater"), "collide fill_section playback_collide": BOOLEAN})],
    "world_set_tuning": [Case("world.set_tuning domain patch", {"domain": "props"}, {"domain": Limit(["living_world", "vehicles"], ["roads", ""]), "patch": Limit([{}], [1, {"other": 1}])})],
    "engine_inspect": [Case("", {"system": "audio_catalog"}, {"system": Limit(["world_tuning:props", "audio_tuning:bus"], ["world_tuning:", "world_tuning:roads", "world_tuning:props/default"])})],
    "world_spawn_prop": [Case("world.spawn_prop key from *", {**K, "from": 1, "position": V}, {"key": KEY, "from": U32, "position": Limit(POINT.accepted, [*POINT.refused, None]), "yaw": within(1000), "velocity spin": vector(within(200))})],
    "world_remove_prop": [Case("world.remove_prop key", K, {"key": KEY})],
    "world_reset_prop": [Case("world.reset_prop id", {"id": 1}, {"id": U32})],
    "world_upright_prop": [Case("world.upright_prop id", {"id": 1}, {"id": U32})],
    "world_reset_moved_props": [Case("world.reset_moved_props", {})],
    "music_playlist": [
        Case(f"music.{function} path *", {"path": "a"}, {"path": Limit(["a" * 260, "a\\b", "./a"], ["", "a" * 261, "/a", "\\a", "c:a", "a//b", "a/../b", "a\tb"]), "shuffle": BOOLEAN})
        for function in ("play_playlist", "queue_playlist")
    ],
    "music_soundtrack": [Case("music.play_soundtrack track", {}, {"track": integer(1, 4096)})],
    "music_stop": [Case("music.stop", {})],
    "music_skip": [Case("music.skip", {})],
    "music_volume": [Case("music.set_volume level", {}, {"level": to(2)})],
    "music_var": [Case("music.set_var name value", {"name": "a", "value": 1}, {"name": Limit(["A_9" * 5 + "z"], ["", "a" * 17, "a-b"]), "value": WORD})],
    "music_post": [Case("music.post event", {"event": 1}, {"event": integer(0, 16_777_215)})],
    "music_caption": [Case("music.caption options", {"options": {}}, under("options", {"enabled": BOOLEAN, "fade_in hold fade_out": to(60), "left bottom": to(95), "title_size artist_size": between(6, 120)}))],
    "challenge_start": [Case("challenges.start id", {"id": "a"}, {"id": KEY})],
    "challenge_abort": [Case("challenges.abort", {})],
    "challenge_enable": [Case("challenges.set_enabled id enabled", {"id": "a", "enabled": False}, {"id": KEY})],
    "challenge_configure": [Case("challenges.configure id options", {"id": "a", "options": {}}, {"id": KEY, **under("options", {"owned_points killed_points": integer(0, 10_000_000), "out_of_bounds_time": integer(0, 600), "owned_display_time killed_display_time": to(600)})})],
    "career_add_sales": career("add_sales", amount=integer(0, 10_000_000), reason=text(128)),
    "career_add_money": career("add_money", amount=integer(0, 10_000_000)),
    "career_arm_action": career("arm_action", id=CAREER_ID),
    "career_set_flag": career("set_flag", name=CAREER_ID, value=only(True, False)),
    "career_grant_achievement": career("grant_achievement", name=CAREER_ID),
    "career_grant_unlock": career("grant_unlock", category=integer(0, 12), name=CAREER_ID),
    "career_grant_reward": career("grant_reward", id=CAREER_ID, big=only(True, False)),
    "career_skip_start": career("skip_start"),
    "career_activate_challenge": career("activate_challenge", id=CAREER_ID),
    "career_activate_group": career("activate_group", id=CAREER_ID),
    "career_team_name": career("set_team_name", name=line(64)),
    "career_teammate_name": career("set_teammate_name", **N, name=line(64)),
    "career_teammate_preset": career("set_teammate_preset", **N, id=CAREER_ID),
    "career_teammate_look": career("set_teammate_look", **N, profile=Limit([None, {}, {"a": "b" * 65_528}], [{"a": "b" * 65_529}, [1], "a"])),
    "menu_backdrop": [Case("menus.backdrop screen options", {"screen": "0" * 16, "options": {}}, {"screen": Limit(["0123456789abcdef:99", "f" * 16 + ":1"], ["0" * 15, "F" * 16, "0" * 16 + ":", "0" * 16 + ":100"]), **under("options", {"blur": BOOLEAN, "strength": to(64), "step": above(0, 64), "tint": vector(integer(0, 255)), "tint_step": integer(1, 255)})})],
    "menu_trick_guide": [Case("menus.trick_guide entry key options", {"entry": "trick", **K, "options": {"slots": [{}]}}, {"entry": words("category", "subcategory", "trick"), "key options.parent": MENU_ID, **under("options", {"label description animation": TEXT, "slots": count(0, 4, lambda n: {}), "slots.1.gesture slots.1.button position": integer(0, 255), "slots.1.connector": integer(0, 3), "camera_track": integer(-32_768, 32_767), "order": WORD, "has_tricks hidden": BOOLEAN})})],
    "menu_popup": [Case("menus.popup key options", {**K, "options": {"options": ["a"]}}, {"key": MENU_ID, **under("options", {"title description options.1": TEXT, "options": count(0, 8, str), "kind": words("standard", "small"), "priority": integer(-1000, 1000), "cancelable": BOOLEAN})})],
    "menu_profile": [
        profile(["career", "challenges"], {"title icon": TEXT, "current total": FINITE}, "label"),
        profile(["stats", "personal_bests"], {"label": TEXT, "value": Limit([1.5, "a" * 512], ["a" * 513, True, math.nan]), "order": WORD, "hidden": BOOLEAN}, "title"),
    ],
    "menu_credits": [Case("menus.credits key lines", {**K, "lines": [{"text": "a"}]}, {"key": MENU_ID, "lines": Limit([None, [{"text": "a"}] * 512], [{}, [{"text": "a"}] * 513]), "lines.1.text": FULL_TEXT, "lines.1.size": integer(8, 96), "lines.1.spacing": to(10)})],
    "menu_unhandle": [Case("menus.unhandle entry id", {"entry": "item", "id": "a"}, {"entry": words("map_listing", "map_filter", "map_category", "fe_locations", "world", "challenges", "map_commands", "code_unlocks", "category", "setting")})],
    "loading_line": [
        Case("loading.remove key", K, {"key": MENU_ID}),
        Case("", {**K, "line": {"panel": "hint", "title": "a", "text": "b"}}, {"line.title line.text": FULL_TEXT, "line.panel": never("stat", "tip")}),
        Case("", {**K, "line": {"panel": "coach_frank", "text": "b"}}, {"line.text": FULL_TEXT}),
        Case("", {**K, "line": {"panel": "stat", "label": "a", "value": "b"}}, {"line.label line.value": FULL_TEXT, "line.value": never(5)}),
    ],
    "loading_retail": [Case("loading.retail shown", {"shown": False})],
    "loading_hold": [Case(f"loading.{function} key", {**K, "held": True}, {"key": MENU_ID}) for function in ("hold", "release")],
    "loading_timing": [Case("loading.timing *", {}, {"show": between(1, 120), "outro": to(10)})],
}  # fmt: skip

BIG, SIGNED = to(100_000), within(100_000)
POSITIVE, TICKS = above(0, 100_000), integer(0, 36_000)
NAME = Limit(["a" * 128], ["", "a" * 129])
PRINTABLE = Limit(["!~" * 32], ["", "a" * 65, "a b", "é"])
PART = {"from": "a", "to": "b", "centre": 0, "radius": 1, "half_length": 1, "mass": 1}
RISING = [list(range(8)), [0] * 8]


def keyed(keys, value, most=None):
    """A map's keys, and how many entries it can have."""
    sized = [{f"k{n}": value for n in range(size)} for size in ((most, most + 1) if most else ())]
    return Limit(
        [{k: value} for k in keys.accepted] + sized[:1],
        [{k: value} for k in keys.refused] + sized[1:],
    )


TUNING = {
    "living_world": {
        "npc_draw_distance": SIGNED,
        "npc_grind_disttocog": UNIT,
        "ambient_skaters": integer(0, 8),
        "on_foot_vehicle_ground zombie npc_skater_props.enabled ped_vehicle_contact.enabled ped_vehicle_contact.push free_play.ai_skaters vehicles.enabled": BOOLEAN,
        "skaters.density pedestrians.density vehicles.density": to(4),
        "free_play.traffic free_play.pedestrians": UNIT,
        **under("skater_fade", {"fade_in_seconds fade_seconds despawn_alpha bail_fade_lead_seconds": SIGNED, "bail_fade": BOOLEAN}),
        **under("ped_fade", {"distance": vector(SIGNED, 2), "fade_in_seconds": SIGNED}),
        **under("skater_line_chain", {"radius": SIGNED, "max_candidates": integer(0, 256), "blend_seconds": to(10), "facing_rule": words("riding_entry", "per_node"), "steer_dead_zone_deg steer_full_deg": to(180), "fakie_high_speed fakie_spawn_seconds fallback_valid_m": BIG}),
        **under("ped_obstacles", {"min_half_extent step_height path_turn_accel controller_step contact_max_speed brake_away_fraction": SIGNED, "contact_slide avoid_horizon avoider_extent_tail": FINITE, "path_turn_max_deg": to(180), "skater_half_extents": vector(FINITE)}),
        **under("ped_nav", {"steer_rate": to(1000), "turn_edges": Limit([[0, 0, 90, 180]], [[0, 90, 80, 180], [0, 0, 0, 181], [0] * 3]), "stall_seconds yield_patience": to(60), "rewrite_range": at_least(0), "crosswalk": words("off", "walk_signal")}),
        "ped_body.parts": Limit([[PART] * 8], [[PART] * 9, {}, [{"from": "a"}]]),
        **under("ped_body", {"parts.1.from parts.1.to": PRINTABLE, "parts.1.centre look_ahead": UNIT, "parts.1.radius proxy_radius": between(0.01, 2), "parts.1.half_length parts.1.friction proxy_half_length": to(2), "parts.1.mass proxy_mass": between(0.1, 100_000), "range": to(200), "reaction_part": integer(0, 7)}),
        "skater_clips": keyed(Limit(["air", "rolling.Aggressive", "trick.kickflip", "fakie_channel", "air." + "a" * 64], ["flying", "trick", "air.", "air." + "a" * 65]), "X"),
        "skater_clips.air": Limit(["a" * 128], ["", "a" * 129, "a b"]),
        "skater_blend_seconds": keyed(words("default", "off_board", "trick_takeoff", "trick_air"), 1),
        "skater_blend_seconds.air": to(10),
        "skater_stance": keyed(PRINTABLE, "goofy", 256),
        "skater_stance.a": words("regular", "goofy"),
        "skater_stance_events": keyed(words("board_backward", "mirrored", "switch"), ""),
        "skater_trick_profiles": keyed(PRINTABLE, {}, 256),
        "skater_trick_profiles.a.regular skater_trick_profiles.a.nollie": Limit([[{"trick": 331, "weight": 0}] * 64], [[{"trick": 0, "weight": 1}] * 65, [{"trick": 332, "weight": 1}], [{"trick": -1, "weight": 1}], [{"trick": 0, "weight": -1}]]),
        **under("npc_tricks", {"mode": words("recorded", "profile", "none"), "gate_window min_air_frames": TICKS}),
        **under("npc_simulated", {"radius": to(500), "max": integer(0, 16), "respawn_seconds respawn_min respawn_max": to(60), "placement_hold_seconds respawn_hold_seconds": to(10), "anticipation_distance": to(50), "anticipation_frames": integer(0, 600), "max_crossed_nodes": integer(0, 60), "walk_arrive_distance": to(20), "walk_stuck_ticks": TICKS, "board_yaw_dead_zone": to(math.pi / 2), "board_yaw_mag_scale reaction_radius push_fast_speed brake_ramp": to(100), "air_steer_dead_zone_deg air_steer_full_deg push_max_heading_deg": to(180), "avoid_anchor_ticks": to(600), "manual_value push_factor push_reduce brake_factor": UNIT, "push_downhill_slope": within(10)}),
        **under("npc_avoid", {"max_entries": integer(0, 64), "skitch_cooldown_ticks": integer(0, 3600), "radius_skater radius_prop wide_cone_distance stop_gap stop_gap_far stop_gap_prop": to(500), "cone wide_cone stop_cone side_on_angle": to(math.pi), "skater_radius skitch_cos step_off_time": to(100)}),
        **under("npc_walk_back", {"plan_path_h turn_anchor": at_least(0), "stall_ticks stall_recovery_ticks": TICKS, "push_period": integer(1, 36_000)}),
        **under("npc_line_controller", {"wipe_out": at_least(0), "resnap_frames": TICKS, "safe_run": integer(1, 36_000), "stuck_limits": vector(TICKS, 6)}),
        **under("skater_path", {"line_end_t": UNIT, "lost_radius": at_least(0)}),
        **under("ped_brain", {"warn_seconds wander_speed flee_leg flee_side_blend water_above": to(100), "scatter_seconds": to(3600), "scatter_channel_fade": to(10), "warn_speech": integer(0, 127), "trip_kind": words("Knockdown", "Standing"), "trip_direction": words("FromFront", "FromBack", "FromLeft", "FromRight")}),
        "traffic_horn": keyed(PRINTABLE, {}, 16),
        **under("traffic_horn.all", {"blocked_time approach_seconds": to(100), "enabled_chance blocked_long_chance": UNIT}),
    },
    "props": {
        "by_template": keyed(NAME, {}, 256),
        "default.contact_padding default.penetration_push_speed by_template.a.push_transfer": SIGNED,
        "default.stuck_release_ticks solver.reduction_chunk": U32,
        "default.water_density": between(10, 20_000),
        "default.collision_box": Limit([{"center": V, "half_extents": V}], [{"center": V}, {"center": V, "half_extents": [0, 1, 1]}]),
        **under("solver", {"iterations": integer(1, 256), "sleep_energy bail_heavy_mass walkable_mass": BIG, "sleep_frames": integer(1, 10_000), "max_sleeps_per_step": integer(1, 2**32 - 1), "board_row_mass": above(0, 1000), "bail_blend": UNIT}),
        **under("upright", {"window_seconds tick_seconds": POSITIVE, "stop_angle_deg command_rate": BIG}),
    },
    "carry": {
        "grab_bit placement_bit": integer(0, 31),
        "grab_range": SIGNED,
        "push_speed grip_reach hand_ik_reach": BIG,
        "linear_controller yaw_controller": Limit([[-1, 9, 9, 0], [0, 0, 0, 1]], [[0, 0, 0, 1.1], [0, 0, 0, -0.1], V]),
        "lever_rotation root_yaw_gain": Limit([RISING], [[RISING[0][::-1], RISING[1]], RISING[:1], [V, V]]),
        "hold_box_extents": vector(BIG),
        "commanded_material by_template.a.material_held": vector(BIG, 2),
        "upright_cos": within(1),
        "by_template": keyed(NAME, {}, 256),
        **under("by_template.a", {"restitution plugin_max_distance": BIG, "mass": POSITIVE, "inertia_scale plugin_rotation_tolerance": vector(SIGNED)}),
    },
    "shadows": {"world_floor": RGB},
    "backdrop": {"visible proxy_terrain": BOOLEAN},
    "respawn": {"air_timeout_ticks": integer(1, 216_000)},
    "exposure": {"meter_weights": RGB, "meter_scale": to(100)},
    "ghost": {"enabled": BOOLEAN, "fade_in_seconds": to(60), "hold_alpha": UNIT},
    "decals": {"opacity": UNIT},
    "video_screens": {"width height": integer(16, 2048), "rate_hz": between(1, 240), "max_distance": between(1, 10_000)},
    "prop_sounds": {"types": keyed(Limit(["a" * 200], [""]), {}), **under("types.a", {"material secondary": integer(0, 143), "impact_min impact_max": BIG, "cooldown": integer(0, 600), "speed_attenuation spin_attenuation loop_max_kmh": POSITIVE, "patch": integer(0, 1000)})},
    "vehicles": {"paint_gain": to(8), "entities models glbs": keyed(NAME, "b"), "entities.a": Limit(["b" * 128], ["a", "", "b" * 129]), "spawn_tables.a": Limit([["b"] * 256], [["b"] * 257, [""], {}])},
}  # fmt: skip
"""The limits of `world.set_tuning`. Of fields that share a range, the first and last are here."""
