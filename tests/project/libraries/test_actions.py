"""The timeline itself, in plain Lua with a clock that the test turns."""

import math
from itertools import accumulate

import pytest
from lupa.lua54 import LuaError

from support.libraries import evaluate, numbers

PRELUDE = """
sdk = { snapshot = { map = { generation = 1 } } }
local actions = require("skatemod.actions")
local quat = require("skatemod.math").quat
local thing, heard = { x = 0, y = 0, position = { 0, 0, 0 } }, {}
local function tween(property, to, seconds, ease)
  return actions.tween({
    target = thing, property = property, to = to, seconds = seconds, ease = ease,
  })
end
local function hear(word) table.insert(heard, word) end
local function say(word) return actions.callback(function() hear(word) end) end
"""


def run(lua):
    return evaluate(PRELUDE + lua)


def test_a_sequence_hands_leftover_time_on():
    assert run("""
        local steps = { tween("x", 1, 0.1), actions.wait(0.1), tween("y", 8, 0.4) }
        actions.play(actions.sequence(steps))
        actions.update(0.25)
        return thing.x, thing.y
    """) == pytest.approx((1, 1))


def test_a_parallel_waits_for_its_longest_child():
    assert run("""
        local both = actions.parallel({ tween("x", 1, 2), tween("y", 1, 1) })
        local handle = actions.play(actions.sequence({ both, say("done") }))
        actions.update(1.5)
        local early = #heard
        actions.update(0.5)
        return early, #heard, handle.state
    """) == (0, 1, "finished")


def test_a_callback_sees_the_state_of_its_own_instant():
    assert run("""
        local look = actions.callback(function() hear(thing.x) end)
        actions.play(actions.parallel({
          tween("x", 10, 1), actions.sequence({ actions.wait(0.3), look }),
        }))
        actions.update(5)
        return heard[1]
    """) == pytest.approx(3)


def test_handles_pause_resume_and_cancel():
    paused, resumed, cancelled, heard = run("""
        local handle = actions.play(actions.sequence({ tween("x", 4, 4), say("late") }))
        handle.ended:connect(hear)
        actions.update(1)
        handle:pause()
        actions.update(1)
        local paused = thing.x
        handle:resume()
        actions.update(1)
        local resumed = thing.x
        handle:cancel()
        handle:cancel()
        handle:resume()
        actions.update(9)
        return paused, resumed, thing.x, heard
    """)
    assert (paused, resumed, cancelled, numbers(heard)) == (1, 2, 2, ["cancelled"])


def test_a_callback_can_cancel_the_rest_of_its_own_update():
    assert run("""
        local stop = actions.callback(function(handle) handle:cancel() end)
        actions.play(actions.sequence({ stop, tween("x", 1, 0), say("late") }))
        actions.update(1)
        return thing.x, #heard
    """) == (0, 0)


@pytest.mark.parametrize("dt", [0.001, 0.1, 7])
def test_markers_arrive_once_a_loop_and_in_order(dt):
    heard = run(f"""
        local timeline = actions.parallel({{
          actions.marker("end", 1), actions.marker("start"), actions.marker("middle", 0.5),
        }})
        actions.play(timeline, {{ loops = 2 }}).marked:connect(hear)
        for _ = 1, math.ceil(3 / {dt}) do actions.update({dt}) end
        return heard
    """)
    assert numbers(heard) == ["start", "middle", "end"] * 2


def test_loops_keep_their_leftover_and_by_adds_up():
    assert run("""
        local step = actions.move({ target = thing, by = { 0, 0, 2 }, seconds = 1 })
        actions.play(step, { loops = math.huge })
        actions.update(3.25)
        return thing.position[3]
    """) == pytest.approx(6.5)


def test_a_quaternion_overshoots_along_the_shortest_arc():
    assert run("""
        local turned
        actions.play(actions.tween({
          target = function(value) turned = value end,
          from = quat.from_heading(math.rad(170)), to = quat.from_heading(math.rad(-170)),
          seconds = 1, ease = function() return 1.5 end,
        }))
        actions.update(0.5)
        return math.deg(quat.heading(turned))
    """) == pytest.approx(-160)


def test_four_numbers_can_be_a_colour():
    colour = run("""
        actions.play(actions.tween({
          target = thing, property = "colour", blend = "linear",
          from = { 0, 0, 0, 1 }, to = { 1, 0, 0, 0 }, seconds = 1,
        }))
        actions.update(0.5)
        return thing.colour
    """)
    assert numbers(colour) == [0.5, 0, 0, 0.5]


def test_keyframes_ease_each_stretch_and_hold_the_first_value():
    heard = run("""
        actions.play(actions.keyframes({ target = hear, keys = {
          { at = 1, value = 2 }, { at = 2, value = 4 }, { at = 3, value = 0, ease = "in_quad" },
        } }))
        for _ = 1, 7 do actions.update(0.5) end
        return heard
    """)
    assert numbers(heard) == pytest.approx([2, 2, 3, 4, 3, 0])


def positions_along(options, path, steps=40):
    heard = run(f"""
        local path = actions.path({path})
        actions.play(actions.follow({{ target = hear, path = path, seconds = 1, {options} }}))
        for _ = 1, {steps} do actions.update(1 / {steps}) end
        return heard
    """)
    return [numbers(point) for point in heard.values()]


CORNER = "{ points = { { 0, 0, 0 }, { 1, 0, 0 }, { 1, 0, 3 } } }"


@pytest.mark.parametrize("easing", ["", 'ease = "out_elastic"', 'segment_ease = "in_out_back"'])
def test_easing_never_changes_the_geometry_of_a_path(easing):
    points = positions_along(easing, CORNER)

    assert all(min(abs(z), abs(x - 1)) < 1e-9 for x, _, z in points)
    assert all(-1e-9 < x < 1 + 1e-9 and -1e-9 < z < 3 + 1e-9 for x, _, z in points)
    assert points[-1] == pytest.approx([1, 0, 3])


def test_segment_ease_acts_between_each_two_points():
    points = positions_along('segment_ease = "in_quad"', CORNER, steps=8)

    assert points[0] == pytest.approx([0.25, 0, 0])
    assert points[4] == pytest.approx([1, 0, 0.75])


@pytest.mark.parametrize(
    "path",
    [
        '{ curve = "smooth", closed = true, points = { {0,0,0}, {4,0,0}, {5,1,6}, {0,0,3} } }',
        '{ curve = "bezier", points = { {0,0,0}, {0,0,2}, {3,0,6}, {6,0,6} } }',
    ],
)
def test_a_curve_is_travelled_at_a_steady_speed(path):
    points = [[0, 0, 0], *positions_along("", path, steps=400)]
    travelled = list(accumulate(map(math.dist, points, points[1:])))

    shares = [distance / travelled[-1] for distance in travelled]
    assert shares == pytest.approx([step / 400 for step in range(1, 401)], abs=0.002)


def test_following_can_face_along_the_path():
    assert run(f"""
        local path = actions.path({CORNER})
        actions.play(actions.follow({{ target = thing, path = path, seconds = 4, face = true }}))
        actions.update(0.5)
        return quat.heading(thing.rotation), path.length
    """) == pytest.approx((math.pi / 2, 4))


@pytest.mark.parametrize("ending", ["actions.update(0.5)", "shake:cancel() actions.update(0.5)"])
def test_a_shake_rides_on_a_move_and_leaves_no_trace(ending):
    widest, position = run(f"""
        actions.play(tween("position", {{ 0, 0, 6 }}, 1))
        local shake = actions.play(actions.shake({{ target = thing, strength = 0.2, seconds = 1 }}))
        local widest = 0
        for _ = 1, 50 do
          actions.update(0.01)
          widest = math.max(widest, math.abs(thing.position[1]))
        end
        {ending}
        return widest, thing.position
    """)
    assert 0.1 < widest <= 0.2
    assert numbers(position) == [0, 0, 6]


def test_releasing_an_owner_ends_its_actions_and_listeners_only():
    assert run("""
        local owner, bell = {}, actions.signal()
        local owned = actions.play(actions.wait(1), { owner = owner })
        local aimed = actions.play(tween("x", 1, 1))
        local other = actions.play(actions.wait(1))
        bell:connect(hear, owner)
        actions.release(owner)
        actions.release(thing)
        bell:emit("ring")
        return owned.state, aimed.state, other.state, #heard
    """) == ("cancelled", "cancelled", "playing", 0)


def test_a_signal_reaches_each_listener_once_whatever_they_do():
    heard = run("""
        local bell, second = actions.signal(), nil
        bell:once(function(word)
          hear("first " .. word)
          second:disconnect()
          bell:connect(function(again) hear("new " .. again) end)
        end)
        second = bell:connect(hear)
        bell:connect(function(word) hear("third " .. word) end)
        bell:emit("a")
        bell:emit("b")
        return heard
    """)
    assert numbers(heard) == ["first a", "third a", "third b", "new b"]


NEST = "local a = actions.wait(1) for _ = 1, {} do a = actions.sequence({{ a }}) end"
WIDEN = "local a = {{}} for n = 1, {} do a[n] = actions.wait(1) end actions.parallel(a)"
CROWD = "for _ = 1, {} do actions.play(actions.wait(1)) end"


@pytest.mark.parametrize(
    ("lua", "most", "message"),
    [(NEST, 15, "16 levels"), (WIDEN, 255, "256 actions in a tree"), (CROWD, 256, "256 playing")],
)
def test_trees_are_bounded_before_they_start(lua, most, message):
    run(lua.format(most))
    with pytest.raises(LuaError, match=message):
        run(lua.format(most + 1))
