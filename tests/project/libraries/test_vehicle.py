import json
import math
from collections import Counter
from dataclasses import asdict

import pytest

from skatemod.game.errors import Refusal
from skatemod.game.formats.vehicle import VehicleDefinition, field_range
from skatemod.project.mod import open_mod
from skatemod.sim.maps.grounds import flat
from skatemod.sim.systems.api1.vehicles.controls import Controls
from skatemod.sim.systems.api2.receipts import Receipts
from skatemod.sim.systems.skater.player import Player
from skatemod.sim.trials.manoeuvres import drive_straight
from skatemod.sim.trials.run import driver_for, run_trials
from skatemod.templates.scaffold import create_mod, template_files
from skatemod.testing.game.staging import Staging
from support.libraries import evaluate, numbers, play_sources
from support.sim import logged, play_mods, start_session


@pytest.fixture(scope="module")
def car_mod(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mods") / "car"
    create_mod(folder, "car")
    return folder


@pytest.fixture(scope="module")
def definition():
    return {
        **json.loads(template_files("car", "car")["vehicle.json"]),
        "model": "",
        "animations": {},
    }


def hold(clock, key, ticks=1, game=None):
    (game or clock).input.hold(key)
    clock.run(ticks)
    (game or clock).input.release(key)


def car_of(game, mod="car"):
    assert game.journal.errors == []
    return game.describe(mod)["vehicles"].get("car")


def seated(car_mod, **options):
    game = play_mods([car_mod], **options)
    hold(game, "F10")
    game.run(60)
    hold(game, "KeyE")
    game.run(3)
    return game


def scripted(tmp_path, definition, setup, controls="nil", options="nil", **game_options):
    lua = f"""local car = require("skatemod.vehicle").new("car", require("car.json"), {options})
        car.refused:connect(sdk.log)
        {setup}
        return {{ on_fixed_update = function(event) car:update(event.dt, {controls}) end }}"""
    return play_sources(tmp_path, lua, {"car.json": definition}, **game_options)


def test_defaults_and_ranges_are_those_of_the_vehicle_sdk():
    read = evaluate("""return function(name, value)
      local wheel = { position = { 0, 0, 0 }, radius = 1 }
      local definition = require("skatemod.vehicle.definition")
      return definition.read({ wheels = { wheel, wheel }, [name] = value })
    end""")
    defaults, _ = read("version", 1)
    known = asdict(VehicleDefinition())
    known["inertia_half_extents"] = known["half_extents"]
    for name in set(defaults) - {"wheels", "engine_audio", "animations", "balances"}:
        listed = isinstance(known[name], tuple)
        assert (numbers(defaults[name]) if listed else defaults[name]) == pytest.approx(known[name])
        if isinstance(known[name], float) and name != "model_yaw":
            low, high = field_range(name)
            accepted = [read(name, v)[1] is None for v in (low - 1e-3, low, high, high + 1e-3)]
            assert accepted == [False, True, True, False], name


def test_a_car_is_in_the_games_vehicle_contact_group(car_mod):
    game, sent = play_mods([car_mod]), []
    game.before_command.append(lambda command: sent.append(command.fields))

    hold(game, "F10", 3)

    assert "'contact_group': 8" in str(sent)


def test_the_template_passes_every_trial_upright(car_mod):
    results = run_trials(open_mod(car_mod), steepest=False)

    assert [(r.ok, r.warnings) for r in results] == [(True, ())] * 8


def test_trials_run_the_lua_and_explain_a_failure(tmp_path, definition):
    create_mod(tmp_path / "car", "car")
    weak = {**definition, "model": "kart.glb", "engine_force": 900}
    (tmp_path / "car" / "vehicle.json").write_text(json.dumps(weak), encoding="utf-8")

    *level, climb = run_trials(open_mod(tmp_path / "car"), inclines=[40], steepest=False)

    assert all(result.ok for result in level)
    assert "engine_force" in climb.failure.fields


def test_it_waits_for_its_receipt_then_sends_one_force_and_one_torque_a_tick(car_mod):
    game = play_mods([car_mod])
    game.system(Receipts).delay_ticks = 5
    kinds = Counter()
    game.before_command.append(lambda command: kinds.update([command.kind]))
    hold(game, "F10")
    game.run(4)
    assert kinds["physics_spawn"] == 1
    assert kinds["graphics_mesh"] == kinds["physics_force"] == 0
    game.run(5)
    kinds.clear()
    game.run(30)

    physics = {kind: times for kind, times in kinds.items() if kind.startswith("physics")}
    assert physics == {"physics_force": 30, "physics_torque": 30}


def test_a_refused_spawn_is_shown_and_can_be_tried_again(car_mod):
    def refuse(command):
        if command.kind == "physics_spawn":
            raise Refusal("no room")

    game = play_mods([car_mod])
    game.before_command.append(refuse)
    hold(game, "F10")
    game.run(2)
    assert game.describe("car")["text"]["warning"] == "The game refused the car: no room"
    assert game.describe("car")["meshes"] == {}
    game.before_command.remove(refuse)
    hold(game, "F10")
    game.run(2)

    assert car_of(game)["phase"] == "parked"


def test_driving_moves_wheels_camera_and_sound(car_mod):
    game = seated(car_mod)
    idle = game.describe("car")["voices"]["car"]["pitch"]
    game.input.hold("KeyA")
    hold(game, "KeyW", 12)

    mod = game.describe("car")
    front, rear = (mod["meshes"]["car"]["nodes"][name] for name in ("wheel_fl", "wheel_rl"))
    assert front["rotation"][1] > 0.1
    assert rear["rotation"][1] == 0 < rear["rotation"][0]
    assert rear["position"][1] == pytest.approx(9.81 / 120, abs=0.03)
    assert mod["voices"]["car"]["pitch"] > idle + 0.3
    assert mod["camera"]["mode"] == "rig"


def test_a_reset_in_the_tick_of_a_map_change_brings_no_car_back(car_mod):
    game = seated(car_mod)
    game.change_map("raised")
    hold(game, "KeyR")
    game.run(3)

    assert game.describe("car")["bodies"] == {}


def test_a_blocked_exit_keeps_the_seat(car_mod):
    game = seated(car_mod)
    Staging(game).block_exit(True)
    hold(game, "KeyE")
    game.run(3)
    assert car_of(game)["phase"] == "driving"
    assert game.describe("car")["text"]["warning"] == "No room to get out"
    Staging(game).block_exit(False)
    hold(game, "KeyE")
    game.run(30)

    assert car_of(game)["phase"] == "parked"
    assert game.describe("car")["camera"] is None
    assert game.describe("car")["voices"] == {}


@pytest.mark.parametrize("heading", [0, math.pi / 2, 2.5])
def test_a_parked_car_does_not_creep_down_a_slope(tmp_path, definition, heading):
    spawn = f"car:spawn({{ 0, {7 * math.tan(math.radians(25)) + 1}, 10 }}, {heading})"
    game = scripted(tmp_path, definition, spawn, map="ramp:25")
    game.run(240)
    rest = car_of(game, "demo")["position"]
    game.run(300)

    assert math.dist(car_of(game, "demo")["position"], rest) < 0.01
    assert rest[1] > 2


@pytest.mark.parametrize(
    "extreme",
    [
        {"suspension_stiffness": 200, "suspension_damping": 30},
        {"mass": 10000, "engine_force": 85000},
        {"mass": 10, "inertia_half_extents": [0.05, 0.05, 0.05], "engine_force": 85},
    ],
)
def test_extreme_numbers_still_come_to_rest(tmp_path, definition, extreme):
    game = scripted(tmp_path, {**definition, **extreme}, "car:spawn({ 5, 1.5, 5 })")
    game.run(300)

    body = game.describe("demo")["bodies"]["car"]
    assert math.hypot(*body["linvel"], *body["angvel"]) < 0.02
    assert car_of(game, "demo")["tilt_degrees"] < 2


@pytest.mark.parametrize(("on_bodies", "height"), [("true", 2.5), ("false", 2.23)])
def test_wheels_ride_on_bodies_only_when_asked(tmp_path, definition, on_bodies, height):
    setup = """car:spawn({ 9, 3, 9 })
        sdk.physics.spawn("deck", { body_type = "static", position = { 9, 1, 9 },
          shape = { type = "box", half_extents = { 4, 1, 4 } } })"""
    game = scripted(tmp_path, definition, setup, options=f"{{ on_bodies = {on_bodies} }}")
    game.run(180)

    assert car_of(game, "demo")["position"][1] == pytest.approx(height, abs=0.02)


def test_an_empty_car_obeys_its_controls_and_cannot_be_entered_from_afar(tmp_path, definition):
    controls = "car.speed > 12 and car:enter() or { throttle = 1 }"
    game = scripted(tmp_path, definition, "car:spawn()", controls)
    game.run(150)

    assert car_of(game, "demo")["speed"] > 12
    assert set(logged(game)) == {"Too far from the car"}


def test_a_bad_definition_names_its_field(tmp_path, definition):
    (error,) = scripted(tmp_path, {**definition, "mass": 1}, "").journal.errors

    assert error.message == "vehicle.new: mass must be a number from 10 to 10000, not 1"
    assert (error.file, error.line) == ("src/main.lua", 1)


def parked_online(car_mod, peers=2, **options):
    session = start_session([car_mod], peers=peers, **options)
    owner, *guests = session.games.values()
    for side, guest in zip((2, -2), guests, strict=False):
        Staging(guest).place((side, 0, 3))
    hold(session, "F10", game=owner)
    session.run(60)
    return session, owner, guests


@pytest.mark.parametrize("delay", [0, 8])
def test_a_guest_takes_the_seat_drives_and_gives_it_back(car_mod, delay):
    session, owner, (guest,) = parked_online(car_mod, net_delay=delay)
    hold(session, "KeyE", game=guest)
    session.run(30)
    hold(session, "KeyE", game=owner)
    assert owner.describe("car")["text"]["warning"] == "The seat is not free"
    hold(session, "KeyW", 90, game=guest)
    car = car_of(owner)
    assert (car["driver"], car["phase"]) == (guest.peer, "driving")
    assert car["speed"] > 8
    assert (
        math.dist(guest.describe("car")["bodies"]["car.ghost"]["position"], car["position"]) < 2.5
    )
    hold(session, "Space", 120, game=guest)
    hold(session, "KeyE", game=guest)
    session.run(40)

    assert car_of(owner)["phase"] == "parked"
    assert 1 < math.dist(guest.system(Player).position, car_of(owner)["position"]) < 3
    assert guest.describe("car")["bodies"] == {}


def test_of_two_guests_at_once_exactly_one_gets_the_seat(car_mod):
    session, owner, guests = parked_online(car_mod, peers=3, net_delay=4)
    for guest in guests:
        guest.input.hold("KeyE")
    session.run(30)

    assert [g.peer for g in guests if g.snapshot.get("attach")] == [car_of(owner)["driver"]]


def test_the_car_brakes_when_its_guest_falls_silent_and_is_free_when_they_leave(car_mod):
    session, owner, (guest,) = parked_online(car_mod)
    hold(session, "KeyE", game=guest)
    guest.input.hold("KeyW")
    session.run(60)
    guest.paused = True
    session.run(150)
    assert abs(car_of(owner)["speed"]) < 0.5
    session.leave(guest.peer)
    session.run(5)

    assert car_of(owner)["phase"] == "parked"


def test_a_guest_is_set_down_when_the_owner_goes(car_mod):
    session, owner, (guest,) = parked_online(car_mod)
    hold(session, "KeyE", game=guest)
    session.run(20)
    assert guest.snapshot["attach"]
    session.leave(owner.peer)
    session.run(20)

    assert guest.journal.errors == []
    assert not guest.snapshot.get("attach")
    assert guest.describe("car")["bodies"] == {}


def test_a_trial_gives_its_wheel_poses_to_the_replay(car_mod):
    run = driver_for(open_mod(car_mod), "vehicle.json").start(flat(100), (0, 0.5, 0), 0)
    for _ in range(20):
        run.step(Controls(throttle=0.2, steering=1))
        poses = run.wheel_poses()
    run.close()

    assert [pose.steering > 0.4 for pose in poses] == [True, True, False, False]
    assert all(0.1 < pose.length < 0.25 and pose.spin > 0 for pose in poses)


def test_a_candidate_of_tune_reaches_the_lua(car_mod):
    driver = driver_for(open_mod(car_mod), "vehicle.json").changed({"max_speed": 5})

    assert drive_straight(driver, None).launch.speed == pytest.approx(5, abs=0.2)
