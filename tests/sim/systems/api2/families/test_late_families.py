"""What only `api2-late` has: kept as state, owned, limited and undone."""
# ruff: noqa: E501

import pytest

from skatemod.sim.systems.skater.player import Player
from support.own_systems import Playing
from support.sim import warning_codes

SONGS = [{"bank": "a.bank", "track": n, "name": f"Song {n}", "artist": "Me"} for n in range(2)]
FILES = {
    "list.json": {"name": "Mine", "tracks": [*SONGS, {"soundtrack": 4}]},
    "broken.json": "[",
    "progression/bonus.json": {
        "actions": {"bonus": {"conditions": [{"type": "board_sales", "threshold": 500}]}}
    },
}


@pytest.fixture
def game(tmp_path):
    return Playing(tmp_path, "api2-late", mods="ab", files=FILES)


KEPT = [
    ("ui.chase_alerts(false)", "hud", {"chase_alerts": False}, None),
    ("minimap.show(nil)", "hud", {"minimap": False}, None),
    ("minimap.icon('a', {position = {1, 2, 3}})", "minimap_icons", "a", "minimap.remove('a')"),
    ("input.rumble{low = 1, channel = 3}", "rumble", "0/3", "input.stop_rumble(0)"),
    ("graphics.water_look{wave_rate = 2}", "water_look", {"wave_rate": 2}, "graphics.water_look()"),
    ("replay.set_camera{leash = 5}", "replay", {"camera": {"leash": 5}}, "replay.set_camera()"),
    ("replay.marker('here')", "replay", "markers", None),
    ("world.set_tuning('decals', {opacity = 0.5})", "world_tuning", {"decals": {"opacity": 0.5}}, "world.set_tuning('decals')"),
    ("world.spawn_prop('a', 7, {position = {1, 2, 3}})", "props", "a", "world.remove_prop('a')"),
    ("music.set_volume(0.5)", "music", {"volume": 0.5}, "music.set_volume()"),
    ("music.caption{hold = 2}", "music", {"caption": {"hold": 2}}, "music.caption{}"),
    ("music.set_var('level', 3)", "music_variables", {"level": 3}, None),
    ("challenges.set_enabled('a', false)", "challenges_enabled", {"a": False}, None),
    ("challenges.configure('a', {owned_points = 5})", "challenge_options", {"a": {"owned_points": 5}}, "challenges.configure('a')"),
    ("menus.backdrop(('0'):rep(16), {blur = false})", "backdrops", "0" * 16, "menus.backdrop(('0'):rep(16))"),
    ("menus.trick_guide('trick', 'a', {label = 'A'})", "trick_guide", "trick/a", "menus.trick_guide('trick', 'a')"),
    ("menus.popup('a', {})", "popups", {"a": {"cancelable": False}}, "menus.popup('a')"),
    ("menus.profile('stats', 'a', {value = 3})", "profile", {"stats/a": {"value": 3}}, "menus.profile('stats', 'a')"),
    ("menus.credits('a', {{text = 'Me'}})", "credits", {"a": [{"text": "Me", "size": 18, "spacing": 2}]}, "menus.credits('a')"),
    ("loading.coach_frank('a', 'Hi')", "loading_lines", {"a": {"panel": "coach_frank", "text": "Hi"}}, "loading.remove('a')"),
    ("loading.hold('a')", "loading_holds", {"a": True}, "loading.release('a')"),
    ("loading.retail(false)", "loading", {"retail": False}, None),
    ("loading.timing{show = 3}", "loading", {"timing": {"show": 3}}, "loading.timing()"),
]  # fmt: skip


def test_each_setting_is_kept_until_it_is_taken_back_or_its_mod_stops(game):
    for call, section, expected, undo in KEPT:
        game.do(f"sdk.{call}")
        held = game.held(section)
        assert (list(held) == [expected]) if isinstance(expected, str) else (held == expected), call
        assert game.held(section, "b") == {}
        if undo:
            game.do(f"sdk.{undo}")
            assert game.held(section) == {}, undo
            game.do(f"sdk.{call}")
        game.game.reload("a")
        assert game.held(section) == {}, call


@pytest.mark.parametrize(
    ("options", "height", "on_board"),
    [("", 0, True), ("on_board = false", 0, False), ("ground_fit = false", 40, True)],
)
def test_a_teleport_is_fitted_to_the_ground(game, options, height, on_board):
    game.do(f"sdk.player.teleport{{position = {{5, 40, 5}}, {options}}}")
    game.game.run(2)
    player = game.game.system(Player).record()
    assert player["position"] == pytest.approx((5, height, 5), abs=0.1)
    assert player["on_board"] is on_board


@pytest.mark.parametrize(("seconds", "ticks"), [("nil", 360), ("0.5", 30)])
def test_the_central_message_goes_after_its_time(game, seconds, ticks):
    game.do(f"sdk.ui.central_message('Hi', {seconds})")
    game.game.run(ticks - 3)
    assert game.held("hud") == {"central_message": "Hi"}
    game.game.run(2)
    assert game.held("hud") == {}


def test_rumble_fades_at_its_rate(game):
    game.do("sdk.input.rumble{low = 1, high = 0.25, rate = 1} sdk.input.stop_rumble(1)")
    game.game.run(28)
    rumble = game.held("rumble")["0/0"]
    assert (rumble["low"], rumble["high"]) == (pytest.approx(0.5), 0)
    game.game.run(31)
    assert game.held("rumble") == {}


def test_one_mod_at_a_time_sets_the_waters_look(game):
    game.do("sdk.graphics.water_look{}")
    assert "mod a" in game.request('{kind="water_look"}', mod="b")[0]


def test_the_replay_keeps_50_markers_and_its_limits(game):
    game.do(
        "for n = 1, 51 do sdk.replay.marker('m' .. n) end sdk.replay.set_limits{max_frames = 60}"
    )
    game.game.run(70)
    state = "sdk.snapshot.replay_state"
    assert [game.read(f"{state}.{x}") for x in ("markers[1].label", "frames")] == ["m2", "60"]
    game.do("sdk.replay.open()")
    assert game.game.replay and game.read(f"{state}.active") == "true"


def test_the_replay_does_not_open_in_multiplayer(tmp_path):
    game = Playing(tmp_path, "api2-late", peers=2)
    assert "multiplayer" in game.request('{kind="replay_open"}')[0]


def test_the_first_mod_to_tune_a_field_wins_until_the_map_changes(game):
    tune = "sdk.world.set_tuning('living_world', {ped_brain = {%s}})"
    game.do(tune % "flee_leg = 1", mod="b")
    game.do(tune % "flee_leg = 2, mood = false" + " sdk.world.tuning('t', 'living_world')")
    assert game.game.journal.receipts[-1].value == {"ped_brain": {"flee_leg": 1, "mood": False}}
    game.change_map()
    assert game.held("world_tuning") == {}


def test_a_mod_has_64_props_and_all_have_256(tmp_path):
    game = Playing(tmp_path, "api2-late", mods="abcde")
    props = [
        f'{{kind="world_spawn_prop", key="p{n}", from=1, position={{0,0,0}}}}' for n in range(65)
    ]
    full = "world_spawn_prop: prop limit reached"
    for mod in "abcd":
        assert game.request(*props, mod=mod)[-2:] == [None, full]
    assert game.request(props[0], mod="e") == [full]


def test_a_teleporter_needs_a_volume_and_a_mod_has_64(game):
    options = "options={volume='pad', exits={{position={0,0,0}}}}"
    made = [f'{{kind="trigger_teleporter", key="t{n}", {options}}}' for n in range(65)]
    assert game.request(made[0]) == ["no trigger volume pad"]
    game.do("sdk.triggers.box('pad', {center = {9, 0, 0}, half_extents = {1, 1, 1}})")
    assert game.request(*made)[-2:] == [None, "64 teleporters per mod maximum"]


def titles(game):
    return [fields["title"] for name, fields in game.events() if name == "music_track_started"]


def test_a_playlist_plays_in_order_and_repeats_until_its_mod_stops(game):
    game.do("sdk.music.play_playlist('list.json')")
    assert game.read("sdk.music.playing().artist .. sdk.music.state().owner") == "Mea"
    for _ in range(3):
        game.do("sdk.music.skip()")
    assert titles(game) == ["Song 0", "Song 1", "soundtrack 4", "Song 0"]
    game.do("sdk.music.queue_playlist('list.json', {soundtrack = true})")
    assert game.read("sdk.music.state().queued") == "16"
    game.game.disable("a")
    game.game.run(2)
    assert game.read("sdk.music.state().owner or sdk.music.playing().custom", mod="b") == "false"


def test_the_soundtrack_starts_with_the_chosen_track_and_can_be_stopped(game):
    game.do("sdk.music.play_soundtrack(7)")
    game.do("sdk.music.stop() sdk.music.post(1)")
    assert titles(game) == ["soundtrack 7"]
    assert game.read("sdk.music.state().on or sdk.music.playing()") == "nil"


def test_a_missing_playlist_is_refused_and_a_broken_one_only_ignored(game):
    errors = game.request(
        *(f'{{kind="music_playlist", path="{n}.json"}}' for n in ("gone", "broken"))
    )
    assert errors == ["gone.json: No such file or directory (os error 2)", None]
    assert warning_codes(game.game) == ["playlist-unreadable"]
    assert game.read("sdk.music.state().owner") == "nil"


def test_one_challenge_runs_at_a_time(game):
    start, abort = '{kind="challenge_start", id="spot"}', '{kind="challenge_abort"}'
    game.do("sdk.challenges.configure('spot', {owned_points = 70})")
    assert game.request(abort, start, start) == [
        "no challenge is running",
        None,
        "challenge spot is running",
    ]
    assert game.read("sdk.challenges.run().requirement") == "70"
    game.do("sdk.challenges.abort() sdk.challenges.set_enabled('spot', false)")
    assert game.read("sdk.challenges.get('spot').enabled or sdk.challenges.run()") == "nil"
    assert game.events()[-1][1] == {"challenge": "spot", "points": 0, "completion": "abandoned"}


def test_sales_reach_milestones_and_fire_a_mods_own_action(game):
    game.do("sdk.career.arm_action('bonus') sdk.career.add_sales(499)")
    assert game.events() == []
    game.do("sdk.career.add_sales(1)")
    game.do("sdk.career.add_sales(9500) sdk.career.add_money(5)")
    assert [name for name, _ in game.events()] == ["career_action_fired", "career_milestone"]
    career = game.held("career")
    assert (career["board_sales"], career["money"], career["fired"]) == (10_000, 5, ("bonus",))
    assert game.read("sdk.career.get().milestone.index") == "1"


def test_a_career_outlives_the_mod_except_its_flags_and_looks(game):
    game.do("""sdk.career.set_flag("seen") sdk.career.set_teammate_look(1, {hat = 2})
        sdk.career.set_team_name("The Seventeen Club") sdk.career.set_teammate_name(1, "Jo")
        sdk.career.grant_achievement("A") sdk.career.grant_unlock(3, "deck")
        sdk.career.grant_unlock(3, "deck")""")
    assert game.held("career")["flags"] == {"a:seen": True}
    assert game.events()[1:] == [
        ("career_team_name", {"team_name": "The Seventeen Cl"}),
        ("career_teammate_name", {"n": 1, "teammate_name": "Jo"}),
        ("career_achievement", {"achievement": "A"}),
        ("career_unlock", {"kind": 3, "unlock": "deck"}),
    ]
    game.game.disable("a")
    game.do("sdk.career.skip_start() sdk.career.activate_group('g')", mod="b")
    career = game.held("career", "b")
    assert (career["flags"], career["achievements"], career["active"]) == ({}, ("A",), ("g",))
    assert career["team"]["teammates"] == [{"joined": True, "name": "Jo"}]
