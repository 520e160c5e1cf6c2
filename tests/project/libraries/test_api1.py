"""The same Lua on API 1 and, ported, on API 2."""

import json
import math

import pytest

from skatemod.importers.port.run import port_mod
from skatemod.project.mod import open_mod
from skatemod.sim.systems.skater.player import Player
from skatemod.sim.trials.manoeuvres import climb, drive_straight, swerve
from skatemod.sim.trials.run import driver_for
from skatemod.templates.scaffold import create_mod, template_files
from skatemod.testing.game.staging import Staging
from support.karts import RIDER_SLOTS, TWO_WHEELER, kart_files
from support.mods import write_mod
from support.sim import logged, play_mods
from support.sound import Listening, pitch_hz

STEADY = {"brake_impulse": 6, "center_of_mass": [0, -0.35, 0]}
SCRIPT = """
local tick, steps, each = 0, {%s}, %s
return {
  on_fixed_update = function()
    tick = tick + 1
    if steps[tick] then steps[tick]() end
    if each then each(tick) end
  end,
  on_event = function(event) sdk.log(event.name .. " " .. tostring(event.reason or event.key)) end,
}"""
SPAWN = 'sdk.vehicle.spawn("kart", "vehicle.json", { 2, 0.6, 0 })'


def script(each="nil", **at):
    steps = (f"[{tick[1:]}] = function() {lua} end" for tick, lua in at.items())
    return SCRIPT % (", ".join(steps), each)


@pytest.fixture
def both(tmp_path):
    def play(lua, ticks, game=None, **fields):
        old = write_mod(tmp_path / "old", lua, api=1, files=kart_files(**STEADY | fields))
        port_mod(old, tmp_path / "new", game=game, trials=False)
        games = play_mods([old], game), play_mods([tmp_path / "new"])
        for each in games:
            each.run(ticks)
        return games

    return play


def kart_of(game):
    assert game.journal.errors == []
    return game.describe("demo")["vehicles"].get("kart")


def vehicle_events(game):
    return [text for text in logged(game) if text.startswith("vehicle_")]


def test_the_kart_templates_trial_figures_match(tmp_path):
    create_mod(tmp_path / "old", "kart")
    port_mod(tmp_path / "old", tmp_path / "new", trials=False)

    def figures(folder):
        driver = driver_for(open_mod(tmp_path / folder), "vehicle.json")
        straight = drive_straight(driver)
        travel = straight.launch.speed, straight.stop.distance, swerve(driver, 1).left
        return straight.rest.height, *travel, climb(driver, 40).max_y

    assert figures("new") == pytest.approx(figures("old"), rel=0.02)


@pytest.mark.parametrize("build", ["api1", "api1-tyres", "api1-bikes"])
def test_ten_seconds_of_the_same_controls_end_in_the_same_place(both, build):
    controls = """function(tick)
      if tick > 30 then sdk.vehicle.control("kart", { throttle = tick < 500 and 0.7 or 0,
        steering = 0.3 * math.sin(tick / 50), brake = tick > 560 and 1 or 0 }) end end"""
    template = json.loads(template_files("kart", "kart")["vehicle.json"])

    old, new = map(kart_of, both(script(controls, t1=SPAWN), 630, build, **template))

    assert math.hypot(*old["position"]) > 50
    assert math.dist(old["position"], new["position"]) < 2


def test_tuning_is_absolute_and_controls_lapse_into_the_parking_brake(both):
    drive = (
        'function(t) if t > 30 and t < 200 then sdk.vehicle.control("kart", {throttle = 1}) end end'
    )
    games = both(script(drive, t1=SPAWN + ' sdk.vehicle.tune("kart", { max_speed = 6 })'), 210)

    for game in games:
        assert kart_of(game)["speed"] == pytest.approx(6, abs=0.1)
        game.run(60)
    old, new = (kart_of(game)["speed"] for game in games)
    assert new == pytest.approx(old, abs=0.05)
    assert old < 4


def test_phases_and_events_come_in_the_same_order_and_ticks(both):
    enter, leave = 'sdk.vehicle.enter("kart")', 'sdk.vehicle.exit("kart")'
    phases = """(function() local last return function(tick)
      local kart = sdk.vehicle.read("kart")
      local phase = kart and kart.phase or "none"
      if phase ~= last then last = phase sdk.log("vehicle_phase " .. phase .. " " .. tick) end
      if tick > 100 and tick < 160 then sdk.vehicle.control("kart", { throttle = 1 }) end
    end end)()"""
    reset = 'sdk.vehicle.reset("kart", { 20, 0.6, 0 }, 1)'
    lua = script(
        phases, t1=SPAWN, t40=enter, t50=leave, t158=leave, t170=reset, t200=leave,
        t240=enter, t300='sdk.vehicle.remove("kart")',
    )  # fmt: skip

    old, new = both(lua, 310, animations=RIDER_SLOTS)

    def rounded(game):
        """A ported exit is known a tick later, when the game has let the player go."""
        return [text.rstrip("0123456789") for text in vehicle_events(game)]

    assert rounded(new) == rounded(old)
    assert "vehicle_exit_blocked kart" in logged(new)
    ticks = [[int(t.split()[2]) for t in logged(g) if "_phase" in t] for g in (old, new)]
    assert ticks[1] == pytest.approx(ticks[0], abs=1)
    players = [game.system(Player) for game in (old, new)]
    assert math.dist(*(player.position for player in players)) < 0.2
    assert players[1].position[0] > 20
    assert (kart_of(new), players[1].on_board, new.describe("demo")["bodies"]) == (None, False, {})


def test_an_exit_with_no_room_returns_the_player_to_where_they_got_in(both):
    away = 'sdk.vehicle.reset("kart", { 50, 60, 0 })'
    lua = script(
        t1=SPAWN, t30='sdk.vehicle.enter("kart")', t40=away, t41='sdk.vehicle.exit("kart")'
    )

    for game in both(lua, 60):
        assert vehicle_events(game)[-1] == "vehicle_exited kart"
        assert game.system(Player).position == pytest.approx((0, 0, 0), abs=0.1)


def test_a_roll_throws_the_rider_out_on_the_builds_with_rider_safety(both):
    drive = """function(t) if t > 40 then
      sdk.vehicle.control("kart", t < 220 and { throttle = 1 } or { brake = 1 }) end end"""
    lua = script(drive, t1=SPAWN, t30='sdk.vehicle.enter("kart")')

    for game in both(lua, 330, "api1-safety", brake_impulse=90, center_of_mass=[0, 0, 0]):
        assert vehicle_events(game)[-1].startswith("vehicle_bailed")
        assert kart_of(game)["phase"] == "parked"
        assert game.system(Player).position[2] > 30


def test_a_bike_of_the_bikes_build_stands_and_rides(tmp_path):
    drive = """function(t) if t > 30 then
      sdk.vehicle.control("kart", {throttle = 0.5, lean = 1, steering = 0.3}) end end"""
    files = kart_files(**TWO_WHEELER, bike={"enabled": True})
    old = write_mod(tmp_path / "old", script(drive, t1=SPAWN), api=1, files=files)

    differences = port_mod(old, tmp_path / "new", trials=False).differences
    game = play_mods([tmp_path / "new"])
    game.run(200)

    assert any("two-wheeler of skatemod.vehicle" in text for text in differences)
    assert kart_of(game)["speed"] > 5
    assert 5 < kart_of(game)["tilt_degrees"] < 45


@pytest.mark.parametrize("on_board", ["true", "false"])
def test_the_old_teleport(both, on_board):
    for game in both(script(t2=f"sdk.player.teleport({{ 8, 0, 3 }}, 1.5, {on_board})"), 30):
        player = game.system(Player)
        assert player.position == pytest.approx((8, 0, 3), abs=0.1)
        assert (player.heading, player.on_board) == (pytest.approx(1.5), on_board == "true")


def test_the_players_events_are_sent_as_on_api_1(both):
    games = both(script(), 5)
    for game in games:
        Staging(game).bail(velocity=(0, 2, 4))
        game.run(10)

    assert logged(games[1]) == logged(games[0])
    assert "bail_changed nil" in logged(games[1])


def test_texts_and_cubes_share_their_keys_and_survive_a_reload(both):
    lua = """return { on_load = function()
      local at = { 1, 2, 3 }
      for n = 1, 64 do sdk.ui.text("t" .. n, "row") end
      for n = 2, 63 do sdk.scene.remove("t" .. n) end
      sdk.scene.cube("t64", at, { 2, 1, 1 }, { 1, 0, 0 })
      at[1] = 9
    end }"""
    _, game = both(lua, 3)
    game.reload()
    game.run(3)

    shown = game.describe("demo")
    assert (game.journal.errors, shown["text"]) == ([], {"t1": "row"})
    assert (shown["meshes"]["t64"]["position"], shown["meshes"]["t64"]["scale"]) == (
        (1, 2, 3),
        (2, 1, 1),
    )


def test_eight_vehicles_and_a_full_hud_stay_within_the_budgets(both):
    each = """function(tick) for n = 1, 8 do
      if tick == 1 then sdk.vehicle.spawn("k" .. n, "vehicle.json", { 3 * n - 1, 0.6, 0 }) end
      sdk.vehicle.control("k" .. n, { throttle = tick > 20 and 1 or 0, steering = 0.1 }) end
      if tick == 10 then sdk.vehicle.enter("k1") end
      for n = 1, 60 do sdk.ui.text("t" .. n, tostring(tick)) end end"""

    _, game = both(script(each), 60, engine_audio={"enabled": True})

    shown = game.describe("demo")
    assert (game.journal.errors, len(shown["vehicles"])) == ([], 8)
    assert set(shown["text"].values()) == {"60"}
    assert shown["vehicles"]["k1"]["phase"] == "driving"


def test_the_engine_sounds_as_on_api_1(both):
    revving = 'function(t) if t > 40 then sdk.vehicle.control("kart", {throttle = 1}) end end'
    lua = script(revving, t1=SPAWN, t30='sdk.vehicle.enter("kart")')
    games = both(lua, 0, engine_force=0, engine_audio={"enabled": True})

    heard = []
    for game in games:
        listening = Listening(game)
        game.run(150)
        samples = listening.samples()[-24_000:, 0]
        heard.append((pitch_hz(samples), samples.std()))

    assert heard[1] == pytest.approx(heard[0], rel=0.03)


@pytest.mark.parametrize(
    "call",
    [
        'sdk.vehicle.control("kart", { throttle = 2 })',
        'sdk.vehicle.control("kart", sdk.vehicle.input())',
        'sdk.vehicle.control("kart", { pitch = 1 })',
        'sdk.vehicle.tune("kart", { max_speed = 0 })',
        'sdk.vehicle.enter("other")',
        SPAWN,
        "sdk.player.teleport({ 0, 0, 0 }, 0)",
        "sdk.log(5)",
        'for n = 1, 65 do sdk.ui.text("t" .. n, "") end',
    ],
)
def test_what_stops_a_mod_on_api_1_stops_its_port(both, call):
    assert [len(game.journal.errors) for game in both(script(t1=SPAWN, t3=call), 5)] == [1, 1]
