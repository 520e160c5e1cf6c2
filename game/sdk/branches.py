"""Names that later branches of the game add without changing the API number.

Only the names are known, so that a mod that uses one is told so instead of offered a spelling.
"""

_API2_MEMBERS = {
    "": "career challenges loading menus minimap music replay triggers world world_audio",
    "audio.": """events frontend global handle info mixmap mixmap_inputs post redeliver release
        rule seed set_global set_mixmap_input set_tuning subscribe teleport_effect tuned tuning
        watch""",
    "camera.": "angle set_angle tune_shot",
    "graphics.": "water_look",
    "input.": "action_ids controller controllers rumble stop_rumble",
    "ui.": "central_message chase_alerts",
    "capabilities.": """action_ids audio audio_content audio_events audio_tuning career challenges
        controllers input_rumble music retail_menus triggers world_audio world_tuning""",
}
_API2_EVENTS = """career_achievement career_action_fired career_milestone career_paid
    career_team_name career_teammate career_teammate_look career_teammate_name career_tier
    challenge_discovered challenge_ended challenge_personal_best challenge_started menu_highlight
    menu_popup menu_select menu_value music_track_started teleporter_used trigger_entered
    trigger_exited"""
_API2_FIELDS = {
    "Snapshot": """audio audio_info camera_angle career challenges controllers menus music
        replay_state triggers world_audio world_audio_info""",
    "audio.play": "falloff group native reverb",
}

NAMES = {
    1: frozenset(["scene.held_cube"]),
    2: frozenset(start + name for start, names in _API2_MEMBERS.items() for name in names.split()),
}
"""What is added under `sdk`, by API. A namespace stands for all that is in it."""

EVENTS = {1: frozenset[str](), 2: frozenset(_API2_EVENTS.split())}

FIELDS = {
    1: {"trainer.apply": frozenset(["endless_flips", "endless_air_check", "endless_flip_max"])},
    2: {owner: frozenset(names.split()) for owner, names in _API2_FIELDS.items()},
}
"""The fields that are added to one of the game's tables, or to a function's options."""
