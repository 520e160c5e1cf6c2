import re

import pytest
from pytest import approx

from skatemod.base.errors import SkatemodError
from skatemod.project.mod import open_mod
from skatemod.sim.systems.dynamics.system import Dynamics
from skatemod.sim.systems.skater.player import Player
from support.mods import write_mod
from support.recordings import logged, play, record
from support.stand_in_game import game_output

BALL = """local n = 0
return { on_fixed_update = function()
  n = n + 1
  if n == 1 then
    local ball = { type = "box", half_extents = { 0.3, 0.3, 0.3 } }
    sdk.physics.spawn("ball", { shape = ball, body_type = "dynamic", position = { 9, 1, 9 } })
  end
  if n == 70 then sdk.physics.set_linvel("ball", { 6, 2, 0 }) end
  local body = sdk.physics.read("ball")
  if body then sdk.ui.text("height", ("%.4f"):format(body.position[2])) end
  sdk.physics.raycast({ -5, 3, 0 }, { 0, -1, 0 })
end }"""
WATCHER = """return { on_fixed_update = function()
  local player = sdk.player.read()
  sdk.log(("%.2f %s"):format(player.position[1], sdk.input.down("KeyJ")))
end }"""


@pytest.fixture(scope="module")
def ball(tmp_path_factory):
    mod = write_mod(tmp_path_factory.mktemp("recorded") / "ball", BALL)
    return mod, record(mod, ticks=190)


def edited(folder, old, new):
    return write_mod(folder / "edited", BALL.replace(old, new))


def test_the_same_mod_does_not_differ_or_drift(ball):
    comparison = play(*ball).comparison

    assert (comparison["ticks"], comparison["first_difference"]) == (190, None)
    assert comparison["drift"] == {"mean": 0, "max": 0}


def test_a_changed_constant_is_named_at_its_tick(ball, tmp_path):
    result = play(edited(tmp_path, "{ 6, 2, 0 }", "{ 6.5, 2, 0 }"), ball[1])

    assert result.comparison["first_difference"] == {
        "tick": 70,
        "what": "command 1 (ball): physics_set_linvel.linvel",
        "game": (6, 2, 0),
        "sim": (6.5, 2, 0),
    }
    assert not result.ok


@pytest.mark.parametrize(
    ("old", "new", "tick", "words"),
    [
        ("n == 70", "n == 71", 70, "command 1: kind"),
        ("{ -5, 3, 0 }", "{ -5, 4, 0 }", 1, "a query: physics.raycast.origin"),
        ("sdk.physics.raycast", "select(1, 0) type", 1, "a query: kind"),
        ("if body then", "assert(n < 9) if body then", 9, "an error"),
    ],
)
def test_other_changes_are_found(ball, tmp_path, old, new, tick, words):
    difference = play(edited(tmp_path, old, new), ball[1], ticks=75).comparison["first_difference"]

    assert (difference["tick"], difference["what"]) == (tick, words)


def test_a_mod_that_acts_otherwise_sees_its_own_bodies_from_then_on(ball, tmp_path):
    result = play(edited(tmp_path, "{ 6, 2, 0 }", "{ 0, 30, 0 }"), ball[1], ticks=100)

    assert float(result.mods["demo"]["text"]["height"]) > 10


def test_bullet_is_named_at_the_tick_at_which_a_free_run_leaves_the_tolerance(ball):
    pytest.importorskip("pybullet")

    def path(engine):
        states = []

        def watch(session):
            bodies = lambda: session.host.describe("demo")["bodies"]["ball"]  # noqa: E731
            session.host.observers.append(lambda: states.append(bodies()))

        game_output(ball[0], ticks=190, engine=engine, prepare=watch)
        return states

    def apart(a, b):
        distance = sum((p - q) ** 2 for p, q in zip(a["position"], b["position"], strict=True))
        cosine = abs(sum(p * q for p, q in zip(a["rotation"], b["rotation"], strict=True)))
        return distance > 0.01**2 or cosine < 0.99996192  # half of one degree

    steps = [apart(a, b) for a, b in zip(path("rapier"), path("bullet"), strict=True)]

    comparison = play(*ball, engine="bullet").comparison

    # A tick's snapshot shows the step of the tick before.
    assert comparison["first_difference"]["tick"] == steps.index(True) + 2
    assert "of body ball" in comparison["first_difference"]["what"]
    assert comparison["same_calls"]


def test_bodies_are_put_back_each_second_to_measure_the_drift(tmp_path):
    lua = """local n = 0
    return { on_fixed_update = function()
      n = n + 1
      local ball = { shape = { type = "sphere", radius = 1 }, body_type = "dynamic" }
      ball.position, ball.linear_damping = { 0, 500, 0 }, 0
      if n == 1 then sdk.physics.spawn("ball", ball) end
    end }"""
    mod = write_mod(tmp_path / "mod", lua)

    def blow(session):
        """A wind that only the game has: 0.6 m/s² along X."""

        def push():
            body = session.host.system(Dynamics).require("demo", "ball").edit()
            x, y, z = body.state().linvel
            body.set_linvel((x + 0.01, y, z))

        session.host.observers.append(push)

    comparison = play(mod, record(mod, ticks=240, prepare=blow)).comparison

    assert comparison["first_difference"]["tick"] == 13  # 0.3 t² passes 1 cm after 11 steps
    assert comparison["drift"] == approx({"mean": 0.3, "max": 0.3}, abs=0.02)


def test_the_mod_sees_the_games_skater_and_ours_follows_it(tmp_path):
    mod = write_mod(tmp_path / "mod", WATCHER)

    def carry_off(session):
        player = session.host.system(Player)
        move = lambda: player.place((session.tick, 0, 0), 0, on_board=True)  # noqa: E731
        session.host.observers.append(move)

    result = play(mod, record(mod, ticks=4, press=["KeyJ@3"], prepare=carry_off))

    assert logged(result) == ["0.00 false", "1.00 false", "2.00 true", "3.00 false"]
    assert not any("stand-in" in note or "skater" in note for note in result.approximated)


@pytest.mark.parametrize("fps", [25, 144])
def test_frames_timers_settings_events_and_maps_are_the_games(tmp_path, fps):
    lua = """local function say(what)
      sdk.log(("%s %.6f %s"):format(what, sdk.time.elapsed, sdk.settings.level))
    end
    return {
      on_load = function()
        sdk.ui.menu("m", { title = "M", items = { { id = "go", label = "Go" } } })
        sdk.time.after("t", 0.05, function() say("timer " .. sdk.snapshot.map.name) end)
      end,
      on_update = function(frame) say(frame.dt) end,
      on_settings = function(change) say(change.key) end,
      on_event = function(event) say(event.name) end,
    }"""
    level = {"type": "number", "label": "L", "description": "", "default": 1}
    settings = {"level": {**level, "min": 0, "max": 9, "step": 1}}
    mod = write_mod(tmp_path / "mod", lua, settings=settings)
    flags = {"fps": fps, "click": ["m/go@3"], "change_map": ["raised@8"]}
    flags["settings"] = ["level=2", "level=5@6"]
    expected = [e["text"] for e in game_output(mod, ticks=15, **flags)[1].journal.as_dicts("log")]

    result = play(mod, record(mod, ticks=15, **flags))

    assert result.comparison["first_difference"] is None
    assert logged(result) == expected[: len(result.log)]
    words = {text.split()[0] for text in logged(result)}
    assert {"timer", "level", "menu_action", "world_changed"} <= words


def test_the_mod_gets_the_games_own_time_step(tmp_path):
    lua = "return { on_fixed_update = function(tick) sdk.log(tostring(tick.dt)) end }"
    mod = write_mod(tmp_path / "mod", lua)

    def slow_motion(session):
        session.host._tick_dt = 0.05

    assert logged(play(mod, record(mod, ticks=2, prepare=slow_motion))) == ["0.05", "0.05"]


def test_without_its_time_a_log_line_is_not_taken_for_an_error(tmp_path):
    mod = write_mod(tmp_path / "mod", 'return { on_update = function() sdk.log("hello") end }')
    log = record(mod, ticks=3)
    log.write_text(re.sub(r"(?m)^.*?(?=Lua \[)", "", log.read_text("utf-8")), encoding="utf-8")

    comparison = play(mod, log).comparison

    assert (comparison["game_error"], comparison["first_difference"]) == (None, None)


def test_an_error_in_an_sdk_call_is_located_by_its_traceback(tmp_path):
    mod = crashing_project(tmp_path, "sdk.log(5)")
    line = open_mod(mod).entry_source().splitlines().index("sdk.log(5)") + 1
    log = record(mod, ticks=3)
    error = (
        "Lua [demo]: on_fixed_update: runtime error: deserialize error: invalid type\n"
        "stack traceback:\n\t[C]: in upvalue 'submit'\n\tskate-sdk-2:9: in upvalue 'call'\n"
        f"\tdemo/main.lua:9999: in field 'log'\n\tdemo/main.lua:{line}: in local 'own'\n"
    )
    log.write_text(log.read_text("utf-8") + error, encoding="utf-8")

    found = play(mod, log).comparison["game_error"]

    assert (found["file"], found["line"]) == ("src/jump.lua", 3)


def crashing_project(folder, line):
    files = {
        "skatemod.toml": "version = 1\n[build]\n",
        "src/main.lua": 'return { on_fixed_update = require("jump") }',
        "src/jump.lua": f'return function()\nif sdk.input.down("KeyJ") then\n{line}\nend end',
    }
    mod = write_mod(folder / "mod", files=files)
    (mod / "main.lua").unlink()
    return mod


def test_the_tick_of_a_lua_error_is_in_the_log_and_its_line_is_the_sources(tmp_path):
    mod = crashing_project(tmp_path, "local broken = sdk.player.read().nothing.here")

    result = play(mod, record(mod, ticks=9, press=["KeyJ@6"]))

    assert [(e["tick"], e["file"], e["line"]) for e in result.errors] == [(6, "src/jump.lua", 3)]
    assert result.comparison["first_difference"] is None
    error = result.comparison["game_error"]
    assert (error["file"], error["line"]) == ("src/jump.lua", 3)
    assert "src/jump.lua:3: attempt to index" in error["message"]


def test_a_refused_command_that_we_cannot_repeat_is_a_difference(tmp_path):
    mod = crashing_project(tmp_path, 'sdk.physics.impulse("ghost", { 0, 1, 0 })')

    result = play(mod, record(mod, ticks=9, press=["KeyJ@6"]))

    difference = result.comparison["first_difference"]
    assert (difference["tick"], difference["sim"]) == (6, None)
    assert "unknown body ghost" in difference["game"]
    assert any("not in the log" in note for note in result.approximated)


def powershell(text):
    lines = ("skate3rust.exe : " + text).splitlines()
    wrapped = [line[at : at + 119] for line in lines for at in range(0, len(line), 119)]
    return "\r\n".join(wrapped).encode("utf-16")


@pytest.mark.parametrize(
    ("saved", "ticks"),
    [
        (lambda text: re.sub(r"\x1b\[\d+m", "", text).encode(), 190),
        (lambda text: text.replace("\n", "\nWARN caf\xe9 | @ here\r\n").encode("cp1252"), 190),
        (lambda text: text.encode("utf-8-sig"), 190),
        (powershell, 190),
        (lambda text: text.encode()[:-20], 189),
        (lambda text: powershell(text)[:-41], 189),
    ],
    ids=["plain", "other lines", "bom", "powershell", "cut", "cut utf-16"],
)
def test_a_log_reads_alike_however_it_was_kept(ball, tmp_path, saved, ticks):
    (log := tmp_path / "kept.log").write_bytes(saved(ball[1].read_text(encoding="utf-8")))

    comparison = play(ball[0], log).comparison

    assert (comparison["ticks"], comparison["first_difference"]) == (ticks, None)


def test_a_lost_line_ends_the_playback_with_a_note(ball, tmp_path):
    lines = ball[1].read_text(encoding="utf-8").splitlines()
    (log := tmp_path / "gap.log").write_text("\n".join(lines[:20] + lines[21:]), encoding="utf-8")

    result = play(ball[0], log)

    assert 10 < result.comparison["ticks"] < 20
    assert any("line 20 of the recording is missing" in note for note in result.approximated)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: "INFO nothing here", "holds no recording"),
        (lambda text: text[len(text) // 2 :], "lacks the start"),
        (lambda text: text.replace("@skatemod:1:", "@skatemod:2:"), "format 2"),
        (lambda text: text.replace('"demo"', '"else"'), "a recording of else, not of demo"),
        (lambda text: text.replace('"flat"', '"Mars"'), "'Mars', which was not found"),
        (lambda text: text.replace('"query"', '"?????"'), "is damaged"),
    ],
)
def test_a_log_that_cannot_be_played_says_why(ball, tmp_path, change, words):
    (log := tmp_path / "bad.log").write_text(change(ball[1].read_text("utf-8")), encoding="utf-8")

    with pytest.raises(SkatemodError, match=words):
        play(ball[0], log)


def test_the_wrong_map_shows_in_the_first_ray(ball):
    difference = play(*ball, map="void", ticks=3).comparison["first_difference"]

    assert (difference["what"], difference["game"]) == ("the distance of a raycast's hit", 3)


def test_the_command_line_reports_the_difference_and_draws_the_run(cli, ball, tmp_path):
    changed, page = edited(tmp_path, "{ 6, 2, 0 }", "{ 7, 2, 0 }"), tmp_path / "run.html"

    same = cli("sim", ball[0], "--recording", ball[1], "--format", "json")
    other = cli("sim", changed, "--recording", ball[1], "--report", page)

    assert (same.code, same.json["comparison"]["first_difference"]) == (0, None)
    assert (other.code, page.is_file()) == (1, True)
    assert "first difference at tick 70: command 1 (ball)" in other.out
    assert "its own input" in cli("sim", ball[0], "--recording", ball[1], "--press", "F1@1").err


def test_a_recording_is_kept_as_a_test(cli, tmp_path):
    mod = crashing_project(tmp_path, "error('the bug')")
    (mod / "tests").mkdir()
    record(mod, ticks=9, press=["KeyJ@6"]).rename(mod / "tests" / "bug.log")
    script = """it("survives the jump", function(game)
      assert.equal(6, game:play_recording("tests/bug.log").ticks)
      game:run(2)
    end)"""
    (mod / "tests" / "bug_test.lua").write_text(script, encoding="utf-8")

    before = cli("test", mod)
    source = mod / "src" / "jump.lua"
    source.write_bytes(source.read_bytes().replace(b"error(", b"sdk.log("))

    assert (before.code, "the bug" in before.out) == (1, True)
    assert cli("test", mod).code == 0
