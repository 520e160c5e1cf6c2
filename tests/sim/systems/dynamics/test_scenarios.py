"""The scenarios of the game's own physics tests, with its thresholds."""

import math

import pytest
from pytest import approx

from skatemod.base.geometry.shapes import Sphere
from skatemod.base.geometry.vectors import DOWN, IDENTITY
from skatemod.sim.systems.dynamics.system import Dynamics
from support.dynamics import HIGH, body, shown, stage
from support.engines import needs_engine


@pytest.fixture(params=["rapier", "bullet"])
def engine(request):
    return needs_engine(request.param)


def speed(state):
    return math.hypot(*state["linvel"])


def settled_crate(folder, engine, mass, each_tick=""):
    crate = f"spawn('crate', {{1, 3, 1}}, {{mass = {mass}, friction = 0.85, ccd = true}})"
    game = stage(folder, crate, each_tick, 180, engine=engine)
    assert 0.35 < body(game, "crate")["position"][1] < 1.25
    assert speed(body(game, "crate")) < 0.75
    return game


def test_a_crate_settles(tmp_path, engine):
    game = settled_crate(tmp_path, engine, 10)
    assert body(game, "crate")["position"][1] == approx(0.5, abs=0.005)


def test_a_box_rests_on_the_seam_of_two_triangles(tmp_path, engine):
    game = stage(
        tmp_path, "spawn('b', {0, 2, 0}, {friction = 0.8, ccd = true})", "", 180, engine=engine
    )
    assert body(game, "b")["position"][1] == approx(0.5, abs=0.005)


def test_a_settled_crate_stays_put(tmp_path, engine):
    game = settled_crate(tmp_path, engine, 25)
    before = body(game, "crate")["position"]
    game.run(300)
    assert body(game, "crate")["position"] == approx(before, abs=0.01)
    assert speed(body(game, "crate")) < 0.35


def test_a_pushed_crate_slides_and_slows(tmp_path, engine):
    push = "if tick > 180 and tick <= 225 then P.force('crate', {500, 0, 0}) end"
    game = settled_crate(tmp_path, engine, 25, push)
    game.run(45)
    pushed = body(game, "crate")
    game.run(120)
    coasted = body(game, "crate")
    assert pushed["linvel"][0] > 0.4
    assert abs(coasted["linvel"][0]) <= pushed["linvel"][0] + 0.15
    assert min(pushed["position"][1], coasted["position"][1]) > 0.3


def test_a_steady_push_does_not_run_away(tmp_path, engine):
    push = "if tick > 180 then P.force('crate', {500, 0, 0}); show(P.read('crate').linvel[1]) end"
    game = settled_crate(tmp_path, engine, 25, push)
    game.run(180)
    assert 5 < max(shown(game)) < 40
    assert body(game, "crate")["position"][1] > 0.3


def test_a_force_can_be_read_for_one_tick(tmp_path, engine):
    each = """if tick == 1 then P.force('b', {12, -3, 4}) end
      show({P.read('b').force, P.read('b').mass})"""
    game = stage(tmp_path, f"spawn('b', {{0, {HIGH}, 0}})", each, 3, engine=engine)
    assert shown(game) == [[[0, 0, 0], 10], [[12, -3, 4], 10], [[0, 0, 0], 10]]


def test_a_force_lasts_one_tick(tmp_path, engine):
    each = "if tick == 1 then P.force('b', {100, 0, 0}) else show(P.read('b').linvel[1]) end"
    load = f"spawn('b', {{0, {HIGH}, 0}}, {{shape = box(0.25)}})"
    speeds = shown(stage(tmp_path, load, each, 32, engine=engine))
    assert speeds[0] == approx(10 / 60, rel=0.01)
    assert speeds == sorted(speeds, reverse=True)


def test_a_motor_turns_a_rotor(tmp_path):
    load = f"""
      spawn('base', {{0, {HIGH}, 0}}, {{shape = box(0.2), body_type = 'static'}})
      spawn('rotor', {{0.6, {HIGH}, 0}}, {{shape = box(0.5, 0.1, 0.1), mass = 2}})
      P.revolute('hinge', {{body_a = 'base', body_b = 'rotor', anchor_a = {{0.3, 0, 0}},
        anchor_b = {{-0.3, 0, 0}}, axis = {{0, 0, 1}}, contacts_enabled = false}})
      P.joint_motor('hinge',
        {{mode = 'velocity', target_velocity = 4, factor = 20, max_force = 50}})
    """
    assert body(stage(tmp_path, load, "", 120), "rotor")["angvel"][2] > 0.5


def test_a_falling_sensor_starts_and_ends_a_contact(tmp_path, engine):
    load = f"""
      spawn('block', {{0, {HIGH}, 0}}, {{shape = box(1), body_type = 'static'}})
      spawn('probe', {{0, {HIGH + 3}, 0}}, {{shape = ball(0.5), sensor = true}})
    """
    game = stage(
        tmp_path, load, "for _, c in ipairs(P.contacts()) do show(c) end", 180, engine=engine
    )
    assert shown(game) == [{"a": "block", "b": "probe", "started": on} for on in (True, False)]


def test_a_ray_hits_the_cube_or_only_the_ground(tmp_path, engine):
    each = """if tick == 2 then for _, filter in ipairs({'all', 'ground'}) do
      show(P.raycast({0, 10, 0}, {0, -1, 0}, {max_distance = 20, filter = filter})) end end"""
    game = stage(tmp_path, "spawn('cube', {0, 2, 0}, {mass = 25})", each, 2, engine=engine)
    anything, ground = shown(game)
    assert (anything["body"], anything["toi"]) == ("cube", approx(7.5, abs=0.01))
    assert (ground["body"], ground["point"]) == ("ground", approx([0, 0, 0], abs=0.01))


@pytest.mark.parametrize(("height", "travel"), [(0.55, 0.25), (1.2, 1)])
def test_a_spring_ray_carries_at_least_a_quarter_of_the_weight(tmp_path, engine, height, travel):
    load = f"spawn('car', {{0, {height}, 0}}, {{shape = box(0.5, 0.2, 1), mass = 1560}})"
    each = f"""if tick == 2 then
      show(P.spring_ray('car', {{rest_length = 0.25, max_travel = {travel},
      contact_radius = 0.34, stiffness = 30, damping = 4, max_force = 6000, dt = 1 / 120}})) end"""
    (spring,) = shown(stage(tmp_path, load, each, 2, engine=engine))
    assert spring["in_contact"]
    assert spring["load"] == approx(1560 * 9.81 / 4)


def test_a_compound_keeps_its_gap_and_the_given_mass(tmp_path, engine):
    load = f"""spawn('b', {{0, {HIGH}, 0}}, {{mass = 1400, center_of_mass = {{0, -0.27, 0.16}},
      inertia_half_extents = {{0.92, 0.55, 2.1}},
      shape = {{type = 'compound', hulls = {{cube_points(-2), cube_points(2)}}}}}})"""
    dynamics = stage(tmp_path, load, engine=engine).system(Dynamics)
    mass, center, inertia, _ = dynamics.require("demo", "b").body.mass_properties()
    squares = (0.55**2 + 2.1**2, 0.92**2 + 2.1**2, 0.92**2 + 0.55**2)
    assert 1 / mass == approx(1 / 1400, abs=1e-8)
    assert center == approx((0, -0.27, 0.16), abs=1e-5)
    assert [1 / moment for moment in inertia] == approx([3 / 1400 / s for s in squares], abs=1e-7)
    dynamics.world.refresh_queries()
    sweeps = [((x, HIGH + 3, 0), IDENTITY) for x in (0, 2)]
    hits = [dynamics.world.cast_shape(Sphere(0.1), start, DOWN, 6) for start in sweeps]
    assert [hit is not None for hit in hits] == [False, True]


def test_the_driven_wheel_moves_its_chassis_although_its_joints_lock(tmp_path):
    load = """
      spawn('chassis', {0, 0.55, 0},
        {shape = box(0.8, 0.2, 1.2), mass = 800, friction = 0, sensor = true, ccd = true})
      spawn('wheel', {0, 0.35, -1}, {shape = ball(0.35), mass = 40, friction = 1.3, ccd = true})
      local function joint(axis, limits)
        return {body_a = 'chassis', body_b = 'wheel', anchor_a = {0, 0.2, -1}, axis = axis,
          limits = limits, contacts_enabled = false}
      end
      P.prismatic('strut', joint({0, -1, 0}, {-0.5, 0.5}))
      P.joint_spring('strut', {position = 0.35, stiffness = 300, damping = 30, max_force = 15000})
      P.revolute('axle', joint({-1, 0, 0}))
    """
    each = """
      if tick == 91 then
        show(P.touching())
        P.joint_motor('axle',
          {mode = 'velocity', target_velocity = 20, factor = 80, max_force = 8000})
      elseif tick > 91 then
        local v = P.read('chassis').linvel
        show(math.sqrt(v[1] ^ 2 + v[3] ^ 2))
      end
    """
    game = stage(tmp_path, load, each, 271)
    touching, *speeds = shown(game)
    assert {"a": "ground", "b": "wheel"} in touching
    assert max(speeds) > 0.5
    assert [warning.code for warning in game.journal.warnings] == ["joints-lock"]
