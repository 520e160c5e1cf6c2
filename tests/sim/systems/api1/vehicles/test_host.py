"""`sdk.vehicle` in a running API 1 game."""

import math

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.sim.systems.api1.vehicles.host import VehicleHost
from skatemod.sim.systems.skater.player import Player
from skatemod.testing.game.staging import Staging
from support.karts import RIDER_SLOTS, TWO_WHEELER, kart_files
from support.mods import write_mod
from support.sim import logged, play, play_mods, warning_codes

SPAWN = 'v.spawn("kart", "vehicle.json", {0, 0.6, 2}, 0)'
ENTER, EXIT = 'v.enter("kart")', 'v.exit("kart")'


def script(steps):
    """A mod that runs `steps[tick]` in that tick, and `steps[first, last]` in each of a span."""
    lines = []
    for when, code in steps.items():
        first, last = when if isinstance(when, tuple) else (when, when)
        lines.append(f"if tick >= {first} and tick <= {last} then {code} end")
    body = "\n".join(lines)
    return f"""local v, tick = sdk.vehicle, 0
        return {{ on_fixed_update = function() tick = tick + 1\n{body}\nend }}"""


def drive(**controls):
    fields = ", ".join(f"{name} = {value}" for name, value in controls.items())
    return f'v.control("kart", {{{fields}}})'


@pytest.fixture
def run(tmp_path):
    def run(ticks, steps, game=None, map="flat", files=None, **fields):
        files = {**kart_files(**{"brake_impulse": 5, **fields}), **(files or {})}
        started = play(tmp_path, script(steps), api=1, files=files, game=game, map=map)
        started.run(ticks)
        return started

    return run


def kart(game):
    return game.describe("demo")["vehicles"]["kart"]


def events(game):
    """The vehicle events, with the tick in which each happened."""
    found = (event for event in game.journal.events if event.name.startswith("vehicle_"))
    return [(event.tick, event.name.removeprefix("vehicle_")) for event in found]


def warning(game, code):
    (message,) = {w.message for w in game.journal.warnings if w.code == code}
    return message


def test_phases_last_as_long_as_their_clips(run):
    game = run(9, {1: SPAWN, 10: ENTER, 60: EXIT}, animations=RIDER_SLOTS)
    phases = []
    for _ in range(80):
        game.step()
        phases.append(kart(game)["phase"])

    # A tick is a little under 1/60 s, so clips of 0.5 s and 0.3 s need 31 and 19 ticks.
    assert phases == ["entering"] * 30 + ["driving"] * 20 + ["exiting"] * 18 + ["parked"] * 12
    assert events(game) == [(1, "spawned"), (10, "entering"), (40, "entered"), (78, "exited")]
    assert warning_codes(game) == []


def test_every_mod_hears_a_vehicle_event_when_the_next_frame_begins(tmp_path):
    listener = "return { on_event = function(e) sdk.log(e.name .. ' ' .. tostring(e.owner)) end }"
    owner = write_mod(tmp_path / "a", script({3: SPAWN}), api=1, files=kart_files())
    game = play_mods([owner, write_mod(tmp_path / "b", listener, api=1, id="listener")])
    game.run(5)

    heard = [(entry.tick, entry.text) for entry in game.journal.log]
    assert [line for line in heard if "vehicle" in line[1]] == [(4, "vehicle_spawned demo")]


def test_without_clips_entering_takes_one_tick(run):
    assert kart(run(10, {1: SPAWN, 10: ENTER}))["phase"] == "driving"


def test_lua_reads_the_record_one_snapshot_later(run):
    read = """local k = v.read("kart")
        sdk.log(k and string.format("%s %s %s %.1f %.1f %d", k.phase, k.occupied, k.ready,
            k.heading, k.position[3], #k.rotation) or "none")"""
    game = run(3, {1: SPAWN.replace("}, 0)", "}, 1.5)"), 2: ENTER, (1, 3): read})

    assert logged(game) == ["none", "parked false true 1.5 2.0 4", "driving true true 1.5 2.0 4"]


def test_the_player_rides_the_seat_and_steps_out_beside_it_on_foot(run):
    where = 'local p = sdk.player.read().position sdk.log(p[1] .. " " .. p[2] .. " " .. p[3])'
    steps = {1: SPAWN, 2: ENTER, (3, 60): drive(throttle=1), (61, 200): drive(brake=1)}
    game = run(199, {**steps, 200: where, 201: EXIT})
    x, y, z = kart(game)["position"]
    game.run(5)
    player = game.system(Player)

    assert z > 6
    seat = [float(word) for word in logged(game)[0].split()]
    assert seat == pytest.approx([x, y + 0.18, z - 0.2], abs=0.02)
    assert player.position == pytest.approx((x + 1.8, 0.1, z), abs=0.11)
    assert not player.on_board


@pytest.mark.parametrize(
    ("steps", "why"),
    [
        ({1: f"{SPAWN} {ENTER}"}, "still loading"),
        ({1: SPAWN.replace("2}", "4.1}"), 30: ENTER}, "4.1 m from it"),
        ({1: SPAWN.replace("2}", "-1}"), (2, 40): drive(throttle=1), 40: ENTER}, "it moves at"),
    ],
)
def test_an_impossible_enter_does_nothing_and_is_explained(run, steps, why):
    game = run(45, steps)

    assert kart(game)["phase"] == "parked"
    assert why in warning(game, "enter-ignored")
    assert game.journal.errors == []


def test_a_kart_just_within_reach_can_be_entered(run):
    assert kart(run(30, {1: SPAWN.replace("2}", "3.9}"), 30: ENTER}))["occupied"]


def test_a_bailing_player_cannot_enter(run):
    game = run(5, {1: SPAWN, 8: ENTER})
    Staging(game).bail()
    game.run(5)

    assert "bailing" in warning(game, "enter-ignored")


def test_a_model_that_is_already_loaded_is_ready_at_once(run):
    game = run(5, {1: SPAWN, 5: f'v.remove("kart") {SPAWN} {ENTER}'})

    assert kart(game)["phase"] == "driving"


def test_there_is_one_seat_and_an_unknown_key_is_no_error_while_it_is_taken(run):
    game = run(6, {1: SPAWN, 2: ENTER, 4: 'v.enter("other") v.exit("other")'})

    assert kart(game)["phase"] == "driving"
    assert warning_codes(game) == ["enter-ignored", "exit-ignored"]
    assert game.journal.errors == []


def test_exit_is_ignored_while_entering_and_blocked_at_speed(run):
    steps = {1: SPAWN, 2: ENTER, 5: EXIT, (2, 90): drive(throttle=1), 80: EXIT}
    game = run(30, steps, animations=RIDER_SLOTS)
    assert kart(game)["position"][2] == pytest.approx(2, abs=0.05)
    assert kart(game)["controls"]["brake"] == 1

    game.run(60)

    assert "still entering" in warning(game, "exit-ignored")
    assert events(game)[-1] == (80, "exit_blocked")
    assert kart(game)["phase"] == "driving"


def test_an_exit_with_no_room_returns_the_player_to_where_they_got_in(run):
    neighbour = 'v.spawn("other", "vehicle.json", {1.8, 0.6, 2}, 0)'
    game = run(65, {1: f"{SPAWN} {neighbour}", 2: ENTER, 60: EXIT})

    assert game.system(Player).position == pytest.approx((0, 0, 0), abs=0.05)
    assert warning_codes(game) == ["exit-obstructed"]


def test_a_test_can_stage_an_exit_with_no_room(run):
    game = run(5, {1: SPAWN, 2: ENTER, 60: EXIT})
    Staging(game).block_exit(True)
    game.run(60)

    assert warning_codes(game) == ["exit-obstructed"]


def test_controls_lapse_after_a_quarter_second_even_with_nobody_aboard(run):
    game = run(24, {1: SPAWN, 10: drive(throttle=1)})
    assert kart(game)["controls"]["throttle"] == 1
    assert kart(game)["speed"] > 1

    game.step()

    assert kart(game)["controls"].items() >= {"throttle": 0, "brake": 0.2}.items()
    assert warning_codes(game) == ["controls-lapsed"]
    source = game.mods["demo"].package.entry_source().splitlines()
    assert "control" in source[game.journal.warnings[0].line - 1]


def test_tuning_applies_at_once_and_ends_with_the_vehicle(run):
    tune = 'v.tune("kart", {max_speed = 4, engine_volume = 0})'
    steps = {1: f"{SPAWN} {tune}", 91: f'v.remove("kart") {SPAWN}', (1, 200): drive(throttle=1)}
    game = run(90, steps)
    assert kart(game)["speed"] == pytest.approx(4, abs=0.1)
    assert game.system(VehicleHost).vehicles["demo", "kart"].vehicle.definition.mass == 220

    game.run(90)

    assert kart(game)["speed"] > 8


def test_reset_keeps_the_driver_and_the_camera_follows(run):
    game = run(5, {1: SPAWN, 2: ENTER, 5: 'v.reset("kart", {10, 3, 20}, math.pi / 2)'})

    assert kart(game)["phase"] == "driving"
    assert kart(game)["camera"]["eye"] == pytest.approx([5, 5.5, 20], abs=0.01)
    assert kart(game)["camera"]["target"] == pytest.approx([11, 3.5, 20], abs=0.01)
    assert events(game)[-1] == (5, "reset")


@pytest.mark.parametrize(
    ("ending", "last_events"),
    [('v.remove("kart")', ["exited", "removed"]), ('error("stop")', ["entered", "exited"])],
)
def test_a_forced_exit_returns_the_player_to_where_they_got_in(run, ending, last_events):
    game = run(95, {1: SPAWN, 2: ENTER, (3, 89): drive(throttle=1), 90: ending})

    assert game.describe("demo")["vehicles"] == {}
    assert game.system(Player).position == pytest.approx((0, 0, 0), abs=0.05)
    assert [name for _, name in events(game)[-2:]] == last_events


def test_a_map_change_drops_the_vehicle_and_its_driver_silently(run):
    game = run(2, {1: SPAWN, 2: ENTER})
    game.change_map("raised")
    game.run(3)

    assert game.describe("demo")["vehicles"] == {}
    assert events(game)[-1] == (2, "entered")
    assert game.system(Player).position[1] == pytest.approx(68, abs=0.05)


@pytest.mark.parametrize("frozen", ["paused", "replay"])
def test_vehicles_stand_still_in_pause_and_replay(run, frozen):
    game = run(5, {1: SPAWN})
    before = kart(game)
    setattr(game, frozen, True)
    game.run(10)

    assert kart(game) == before


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (f"{SPAWN} {SPAWN}", "already spawned"),
        (drive(throttle=1), "Unknown vehicle"),
        ('v.tune("kart", {})', "Unknown vehicle"),
        ('v.reset("kart", {0, 0, 0})', "Unknown vehicle"),
        (ENTER, "Unknown vehicle"),
        ('for n = 1, 9 do v.spawn("k" .. n, "vehicle.json", {n * 3, 1, 0}) end', "8 per mod"),
        ('v.spawn("kart", "heavy.json", {0, 1, 0})', "mass"),
        ('v.control("kart", {throttle = 2})', "throttle"),
        ('v.tune("kart", {max_speed = -1})', "max_speed"),
    ],
)
def test_a_refused_command_stops_the_mod_at_its_line(run, code, text):
    game = run(1, {1: code}, files={"heavy.json": kart_files(mass=10001)["vehicle.json"]})

    (error,) = game.journal.errors
    assert text in error.message
    assert (error.file, error.line) == ("main.lua", 3)
    assert game.describe("demo")["vehicles"] == {}


def test_removing_or_leaving_an_unknown_vehicle_is_harmless(run):
    game = run(3, {1: f'v.remove("kart") {EXIT}'})

    assert (game.journal.errors, events(game), warning_codes(game)) == ([], [], [])


def test_the_game_holds_32_vehicles_and_every_mod_sees_them_all(tmp_path):
    def fleet(row):
        spawn = f'for n = 1, 8 do v.spawn("k" .. n, "vehicle.json", {{n * 3, 1, {row * 5}}}) end'
        look = "sdk.log(sdk.snapshot.vehicles.m3.k8.phase)"
        lua = script({1: spawn, 2: look})
        return write_mod(tmp_path / str(row), lua, api=1, files=kart_files(), id=f"m{row}")

    game = play_mods([fleet(row) for row in range(5)])
    game.run(2)

    assert [(e.mod, "32 total" in e.message) for e in game.journal.errors] == [("m4", True)]
    assert logged(game) == ["parked"] * 4


def test_a_model_that_bevy_cannot_load_stops_the_mod_after_the_spawn(run):
    sceneless = b'{"asset":{"version":"2.0"}} '
    sizes = [n.to_bytes(4, "little") for n in (2, 20 + len(sceneless), len(sceneless))]
    game = run(2, {1: SPAWN}, files={"kart.glb": b"".join([b"glTF", *sizes, b"JSON", sceneless])})

    assert "Vehicle kart model failed" in game.journal.errors[0].message
    assert game.describe("demo")["vehicles"] == {}


def test_a_somersault_gives_real_contacts_and_a_warning(run):
    steps = {1: SPAWN, (2, 180): drive(throttle=1), (181, 400): drive(brake=1)}
    game = run(400, steps, brake_impulse=90)

    first = game.journal.contacts[0]
    assert (first.phase, {first.a, first.b}) == ("begin", {"ground", "kart"})
    assert first.tick > 180
    assert first.impulse > 0 < first.closing_speed
    assert warning_codes(game) == ["vehicle-overturned"]


def test_a_kart_spawned_under_the_ground_is_reported_falling(run):
    assert warning_codes(run(20, {1: SPAWN}, map="raised")) == ["vehicle-fell"]


@pytest.mark.parametrize(("nudge", "warnings"), [(0, ["reverse-while-asleep"]), (0.01, [])])
def test_reverse_from_sleep_is_reported_and_the_advice_cures_it(run, nudge, warnings):
    game = run(260, {1: SPAWN, 199: drive(throttle=nudge), (200, 260): drive(throttle=-1)})

    assert warning_codes(game) == warnings
    assert (kart(game)["position"][2] < 0) == (not warnings)


def test_an_ejection_frees_the_seat_and_throws_the_player_into_a_bail(run):
    steps = {1: SPAWN, 2: ENTER, (3, 180): drive(throttle=1), (181, 300): drive(brake=1)}
    game = run(180, steps, game="api1-safety", brake_impulse=90)
    for _ in range(120):
        game.step()
        if events(game)[-1][1] != "entered":
            break

    bail = next(e.fields for e in game.journal.events if e.name == "vehicle_bailed")
    assert bail["reason"] in ("crash", "rider_impact", "inverted")
    assert math.dist(bail["position"], kart(game)["position"]) < 1
    assert len(bail["velocity"]) == len(bail["angular_velocity"]) == 3
    assert kart(game)["phase"] == "parked"
    assert game.system(Player).bailing
    assert "exited" not in [name for _, name in events(game)]


def test_spawning_a_bike_is_something_skatemod_cannot_do(run):
    with pytest.raises(SkatemodError, match=r"bike\.enabled"):
        run(1, {1: SPAWN}, **TWO_WHEELER, bike={"enabled": True})


def test_the_bike_build_adds_telemetry_to_the_record(run):
    read = """local k = v.read("kart")
        sdk.log(string.format("%s %d %s", k.airborne, k.wheel_contacts,
            k.velocity[3] > 1 and k.wheel_speed > 3))"""
    game = run(60, {1: SPAWN, (2, 60): drive(throttle=1), 60: read}, game="api1-bikes")

    assert logged(game) == ["false 4 true"]


def test_the_digest_follows_the_physics(run):
    def digest(mass):
        return run(30, {1: SPAWN, (2, 30): drive(throttle=1)}, mass=mass).journal.digest

    assert digest(220) == digest(220) != digest(221)
