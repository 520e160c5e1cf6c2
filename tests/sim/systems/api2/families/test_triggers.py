"""Trigger volumes test the player and tracked bodies, and send their events in the game's order."""

import pytest

from skatemod.sim.maps.game_map import TriggerVolume
from skatemod.sim.recording.capture import FrameCapture
from skatemod.sim.systems.api2.families.triggers import Triggers
from skatemod.sim.systems.skater.player import Player
from support.scripted import errors, receipts, scripted, scripted_session
from support.sim import logged, play


def trigger(key, centre=(0, 1, 0), more=""):
    x, y, z = centre
    box = f"center = {{{x}, {y}, {z}}}, half_extents = {{1, 1, 1}}, {more}"
    return f'sdk.triggers.box("{key}", {{ {box} }}) '


def crossings(game):
    return [
        (event.tick, event.name.removeprefix("trigger_"), *short(event.fields))
        for event in game.journal.events
        if event.name.startswith("trigger_")
    ]


def short(fields):
    return fields["body"].rpartition(":")[2], fields["volume_name"]


@pytest.mark.parametrize(
    ("centre", "inside"),
    [
        ((1.33, 1, 0), True),
        ((1.35, 1, 0), False),
        ((1.23, 1, 1.23), True),  # a corner, 0.325 m from the axis
        ((1.25, 1, 1.25), False),
        ((0, 2.66, 0), True),  # the cylinder ends 8 cm above a head at 1.6 m
        ((0, 2.70, 0), False),
        ((0, -1.01, 0), True),  # and 2 cm below the feet
        ((0, -1.03, 0), False),
    ],
)
def test_the_player_is_a_flat_ended_cylinder(tmp_path, centre, inside):
    game = scripted(tmp_path, trigger("a", centre))
    game.run(3)

    assert crossings(game) == [(2, "entered", "player", "a")] * inside


def test_a_turned_box_reaches_as_far_as_its_corner(tmp_path):
    turned = "rotation = {0, math.sin(math.pi / 8), 0, math.cos(math.pi / 8)}"
    game = scripted(
        tmp_path, trigger("a", (1.74, 1, 0), turned) + trigger("b", (1.77, 1, 0), turned)
    )
    game.run(2)

    assert crossings(game) == [(2, "entered", "player", "a")]
    assert game.describe("demo")["triggers"]["a"]["aabb_min"][0] == pytest.approx(1.74 - 2**0.5)


def test_every_mod_is_told_before_its_tick_and_the_snapshot_agrees(tmp_path):
    lua = f"""return {{
      on_load = function() {trigger("a", more='name = "Gate"')} end,
      on_event = function(e)
        local volume = sdk.triggers.get("Gate")
        sdk.log(table.concat({{ e.name, e.body, e.volume, e.group, type(e.instance_id),
          sdk.triggers.inside()[1], volume.inside[1], volume.owner, #sdk.triggers.list() }}, " "))
      end,
      on_fixed_update = function() sdk.log("tick") end,
    }}"""
    game = play(tmp_path, lua)
    game.run(1)

    entered = "trigger_entered player mod:demo:a challenge userdata mod:demo:a player demo 1"
    assert logged(game) == [entered, "tick"]


def test_enters_come_before_exits_and_the_player_before_bodies(tmp_path):
    game = scripted(
        tmp_path,
        trigger("old") + trigger("b", (9, 1, 0)) + trigger("a", (9, 1, 0))
        + 'box("gone", {0, 1.5, 0.9}) box("late", {9, 1.5, 0.9}) sdk.triggers.track("gone")',
        'sdk.triggers.untrack("gone") sdk.triggers.track("late")',
    )  # fmt: skip
    game.run(2)
    game.system(Player).place((9, 0, -0.5), 0, on_board=True)
    game.run(1)

    assert [each[1:] for each in crossings(game) if each[0] == 3] == [
        ("exited", "gone", "old"),
        ("entered", "player", "a"),
        ("entered", "player", "b"),
        ("exited", "player", "old"),
        ("entered", "late", "a"),
        ("entered", "late", "b"),
    ]


@pytest.mark.parametrize(
    ("height", "options", "inside"),
    [
        (3.93, "{}", True),
        (3.91, "{}", False),
        (2.93, "{ length = 1 }", True),
        (2.91, "{ length = 1 }", False),
    ],
)
def test_a_tracked_body_is_a_cylinder_that_stands_on_its_position(
    tmp_path, height, options, inside
):
    body = f'box("k", {{20, {height}, 0}}) sdk.triggers.track("k", {options})'
    game = scripted(tmp_path, trigger("a", (20, 5, 0)) + body)
    game.run(2)

    assert crossings(game) == [(2, "entered", "k", "a")] * inside


@pytest.mark.parametrize(
    ("change", "events"),
    [
        ('sdk.triggers.remove("a")', []),
        (trigger("a", (20, 5.1, 0)), []),
        (trigger("a", (30, 5, 0)), ["exited"]),
        (trigger("a", (20, 5, 0), 'group = "stairs"'), []),
        ('sdk.physics.remove("k")', ["exited"]),
    ],
)
def test_only_a_change_of_being_inside_sends_an_exit(tmp_path, change, events):
    start = trigger("a", (20, 5, 0)) + 'box("k", {20, 5, 0}) sdk.triggers.track("k")'
    game = scripted(tmp_path, start, change)
    game.run(4)

    assert [each[1] for each in crossings(game)] == ["entered", *events]


def test_a_stopped_mods_bodies_leave_the_volumes_of_others(tmp_path):
    mods = {"a": [trigger("own") + 'box("k", {20, 5, 0}) sdk.triggers.track("k")']}
    game = scripted_session(tmp_path, {**mods, "b": [trigger("goal", (20, 5, 0))]}).host
    game.run(2)
    game.disable("a")
    game.run(1)

    assert crossings(game)[2:] == [(3, "exited", "k", "goal")]


def test_a_new_map_clears_everything_without_events(tmp_path):
    game = scripted(tmp_path, trigger("a"))
    game.run(2)
    game.change_map("raised")
    game.run(2)

    assert (len(crossings(game)), "triggers" in game.describe("demo")) == (1, False)


def test_the_shape_belongs_to_one_mod_until_it_is_restored(tmp_path):
    ask = 'ask("r", { kind = "trigger_configure" })'
    widen = trigger("far", (3, 1, 0)) + "sdk.triggers.configure({ radius = 2.1 })"
    game = scripted_session(tmp_path, {"a": [widen, "sdk.triggers.configure({})"], "b": [ask]}).host
    game.run(3)

    assert receipts(game) == {"r": "the trigger query shape is configured by another mod"}
    assert [each[1] for each in crossings(game)] == ["entered", "exited"]


def test_a_map_volume_is_switched_off_by_one_mod(tmp_path):
    off = 'sdk.triggers.set_enabled("v", false)'
    ask = 'ask("%s", { kind = "trigger_enable", id = "%s", enabled = true })'
    steps = {"a": ["", off, "", 'sdk.triggers.set_enabled("v")']}
    game = scripted_session(
        tmp_path, {**steps, "b": ["", ask % ("v", "v") + ask % ("w", "w")]}
    ).host
    triggers = game.system(Triggers)
    triggers.map_volumes.append(TriggerVolume("v", "plaza", (0, 0, 0), (5, 5, 5)))
    triggers.list_volumes()
    game.run(5)

    assert crossings(game) == [(1, "entered", "player", "plaza"), (5, "entered", "player", "plaza")]
    assert receipts(game) == {
        "v": "trigger volume v is switched off by a",
        "w": 'no map trigger volume "w"',
    }


@pytest.mark.parametrize(
    ("lua", "limit", "text"),
    [
        (trigger('k" .. n .. "'), 64, "64 trigger volumes per mod maximum"),
        (
            'box("k" .. n) sdk.triggers.track("k" .. n)',
            16,
            "16 tracked trigger bodies per mod maximum",
        ),
    ],
)
def test_the_limits_for_one_mod(tmp_path, lua, limit, text):
    game = scripted(tmp_path, f"for n = 1, {limit} do {lua} end", f"local n = 0 {lua}")
    game.run(1)
    assert errors(game) == []
    game.run(1)
    assert errors(game) == [text]


def test_only_a_body_can_be_tracked(tmp_path):
    game = scripted(tmp_path, 'sdk.triggers.track("ghost")')
    game.run(1)

    assert errors(game) == ['unknown physics body "ghost"']


def test_a_ragdoll_that_lies_down_leaves_a_volume_at_head_height(tmp_path):
    game = scripted(tmp_path, trigger("a", (0, 2.3, 0)))
    game.run(2)
    game.system(Player).skater.bail()
    game.system(Player).wake()
    game.run(120)

    assert [each[1] for each in crossings(game)] == ["entered", "exited"]


def test_a_frame_shows_each_volume_in_the_colour_of_its_state(tmp_path):
    session = scripted_session(tmp_path, {"demo": [trigger("here") + trigger("there", (9, 1, 0))]})
    session.host.run(2)

    actors = {actor.id[0]: actor.channels for actor in FrameCapture(session).frame(2).actors}

    assert (actors["there"]["pose"][:3], actors["there"]["scale"]) == ((9, 1, 0), (2, 2, 2))
    assert actors["here"]["tint"] != actors["there"]["tint"]
