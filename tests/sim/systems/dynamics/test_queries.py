import math

import pytest
from pytest import approx

from support.dynamics import HIGH, body, shown, stage, warnings
from support.engines import needs_engine
from support.mods import write_mod
from support.sim import logged, play_mods

DOWN = "{0, 10, 0}, {0, -5, 0}"


def asked(folder, load, *queries, **options):
    each = "if tick == 2 then " + " ".join(f"show({query})" for query in queries) + " end"
    return shown(stage(folder, load, each, 2, **options))


def slab(key, y, half_height=0.05, more=""):
    shape = f"box(1, {half_height}, 1)"
    return f"spawn('{key}', {{0, {y}, 0}}, {{shape = {shape}, body_type = 'static', {more}}})"


def test_only_a_ground_ray_works_in_the_first_tick(tmp_path):
    each = f"show({{all = P.raycast({DOWN}), ground = P.raycast({DOWN}, {{filter = 'ground'}})}})"
    first, second = shown(stage(tmp_path, "", each, 2))
    hit = {"body": "ground", "point": [0, 0, 0], "normal": [0, 1, 0], "toi": 10}
    assert (first, second) == ({"ground": hit}, {"all": hit, "ground": hit})


def test_a_new_body_is_hit_only_after_a_step(tmp_path):
    more = f"on_update = function() if tick == 1 then {slab('s', 5)} end end"
    game = stage(tmp_path, "", f"if tick > 1 then show(P.raycast({DOWN}).body) end", 3, more)
    assert shown(game) == ["ground", "s"]


@pytest.mark.parametrize("engine", ["rapier", "bullet"])
def test_rays_hit_sensors_and_ignore_masks(tmp_path, engine):
    load = slab("s", 5, more="sensor = true, membership = 0, filter = 0")
    hit, inside, ground = asked(
        tmp_path,
        load,
        f"P.raycast({DOWN})",
        "P.raycast({0, 5, 0}, {0, 1, 0})",
        f"P.raycast({DOWN}, {{filter = 'ground', exclude = {{'ground'}}}})",
        engine=needs_engine(engine),
    )
    assert (hit["body"], hit["toi"]) == ("s", approx(4.95, abs=0.002))
    assert (inside["body"], inside["toi"]) == ("s", 0)
    assert ground["body"] == "ground"


def test_an_exclusion_restarts_the_ray_and_its_distance(tmp_path):
    (hit,) = asked(tmp_path, slab("s", 5), f"P.raycast({DOWN}, {{exclude = {{'s', 'nobody'}}}})")
    assert (hit["body"], hit["point"], hit["toi"]) == ("ground", [0, 0, 0], approx(5.05 - 0.15))


def test_a_surface_just_behind_an_excluded_one_is_missed(tmp_path):
    ray = f"P.raycast({DOWN}, {{exclude = {{'s'}}}})"
    assert asked(tmp_path, slab("s", 0.05), ray) == [None]


@pytest.mark.parametrize(("half_height", "found"), [(1.1, True), (1.15, False)])
def test_a_ray_gives_up_inside_a_thick_excluded_body(tmp_path, half_height, found):
    (hit,) = asked(tmp_path, slab("s", 5, half_height), f"P.raycast({DOWN}, {{exclude = {{'s'}}}})")
    assert (hit is not None) is found


@pytest.mark.parametrize(
    "query",
    [
        "P.raycast({0, 10, 0}, {0, 0, 0})",
        f"P.raycast({DOWN}, {{max_distance = 0}})",
        f"P.raycast({DOWN}, {{max_distance = math.huge}})",
        "P.raycast({0 / 0, 10, 0}, {0, -1, 0})",
        "P.spring_ray('b', {stiffness = 0})",
        "P.local_ang_accel_impulse('b', {1, 0, 0}, 0)",
    ],
)
def test_a_value_out_of_range_gives_nil_and_a_warning(tmp_path, query):
    game = stage(tmp_path, "spawn('b', {5, 1, 0})", f"if tick == 2 then show({query}) end", 2)
    assert shown(game) == [None]
    assert list(warnings(game)) == ["query-out-of-range"]


def test_queries_on_bodies_that_are_unknown_or_not_dynamic(tmp_path):
    queries = [
        "P.velocity_at(key, {0, 0, 0})",
        "P.effective_inv_mass(key, {0, 0, 0}, {0, 0, 0})",
        "P.local_ang_accel_impulse(key, {1, 0, 0})",
        "P.spring_ray(key)",
    ]
    calls = [query.replace("key", key) for key in ("'ground'", "'s'") for query in queries]
    assert asked(tmp_path, slab("s", 5), *calls) == [None] * 4 + [[0, 0, 0], 0, None, None]


def test_point_queries_use_the_centre_of_mass_and_the_world_inertia(tmp_path):
    load = f"""spawn('b', {{0, {HIGH}, 0}}, {{shape = box(1, 2, 3), heading = math.pi / 2,
      center_of_mass = {{0, 0, 1}}}})
      P.set_angvel('b', {{0, 2, 0}}) P.set_linvel('b', {{1, 0, 0}})"""
    each = f"""local at = {{3, {HIGH}, 0}}
      show(P.velocity_at('b', at)) show(P.effective_inv_mass('b', at, {{0, 9, 0}}))
      show(P.local_ang_accel_impulse('b', {{0, 0, 6}}))
      show(P.effective_inv_mass('b', at, {{0, 0, 0}}))"""
    velocity, give, impulse, nowhere = shown(stage(tmp_path, load, each, 1))
    assert velocity == approx([1, 0, -4], abs=1e-4)
    assert give == approx(1 / 10 + 2**2 / (130 / 3), rel=1e-4)
    assert impulse == approx([50 / 3 * 6 / 120, 0, 0], abs=1e-5)
    assert nowhere is None


SPRING = """{rest_length = 1, max_travel = 0.5, contact_radius = 0.25, stiffness = 400,
  compression = 30, relaxation = 5, dt = 0.01, max_force = %s}"""
SMALL = "spawn('b', {0, %s, 0}, {shape = box(0.1), linear_damping = 0})"


@pytest.mark.parametrize(("launch", "damping"), [(0, 30), (3, 5)])
def test_a_spring_ray_pushes_at_once_but_read_does_not_see_it(tmp_path, launch, damping):
    load = SMALL % 1 + f" P.set_linvel('b', {{0, {launch}, 0}})"
    spring, read, velocity = asked(
        tmp_path,
        load,
        f"P.spring_ray('b', {SPRING % 6000})",
        "P.read('b')",
        "P.velocity_at('b', {0, 0, 0})",
    )
    height, rate = read["position"][1], read["linvel"][1]
    force = 400 * (1 - (height - 0.25)) - damping * rate
    assert rate == approx(launch - 9.81 / 60, abs=1e-4)
    assert spring == {
        "in_contact": True,
        "point": approx([0, 0, 0], abs=1e-5),
        "normal": [0, 1, 0],
        "hard_point": read["position"],
        "direction_ws": [0, -1, 0],
        "suspension_length": approx(height - 0.25, abs=1e-5),
        "load": approx(force, rel=1e-4),
        "relative_velocity": approx(rate),
    }
    assert velocity[1] == approx(rate + force * 0.01 / 10, rel=1e-4)


@pytest.mark.parametrize(("floor", "hit_y"), [(-1, 0), (0.5, 0.5)])
def test_a_spring_ray_inside_a_sensor_hits_its_floor_or_the_ground(tmp_path, floor, hit_y):
    sensor = "{shape = box(3), body_type = 'static', sensor = true}"
    zone = f" spawn('z', {{0, {floor + 3}, 0}}, {sensor})"
    (spring,) = asked(tmp_path, SMALL % 1 + zone, f"P.spring_ray('b', {SPRING % 6000})")
    assert spring["point"] == approx([0, hit_y, 0], abs=1e-5)
    assert spring["normal"] == approx([0, 1, 0])


def test_max_force_caps_even_the_quarter_weight(tmp_path):
    (spring,) = asked(tmp_path, SMALL % 1.7, f"P.spring_ray('b', {SPRING % 3})")
    assert spring["load"] == 3


def test_a_spring_ray_that_misses_reports_its_full_reach(tmp_path):
    game = stage(tmp_path, SMALL % 5, f"show(P.spring_ray('b', {SPRING % 6000}))", 2)
    spring = shown(game)[0]
    assert spring["point"] == [0, 5 - 1.75, 0]
    assert [spring[key] for key in ("in_contact", "suspension_length", "load")] == [False, 1, 0]
    assert body(game, "b")["linvel"][1] == approx(-9.81 / 30, rel=1e-4)


def test_a_spring_on_a_slope_is_stiffer(tmp_path):
    load = "spawn('b', {0, 11, 13}, {shape = box(0.1)})"
    spring, read = asked(
        tmp_path, load, f"P.spring_ray('b', {SPRING % 6000})", "P.read('b')", map="ramp:45"
    )
    squeeze = 1.25 - (read["position"][1] - 10)
    assert spring["load"] == approx(400 * squeeze * math.sqrt(2) - 30 * read["linvel"][1], rel=1e-3)


def test_another_mods_body_has_no_name_and_cannot_be_excluded(tmp_path):
    shape = "shape = {type = 'box', half_extents = {1, 1, 1}}"
    owner = f"""return {{on_load = function()
      sdk.physics.spawn('s', {{{shape}, body_type = 'static', position = {{0, 1, 0}}}}) end}}"""
    asker = f"""return {{on_fixed_update = function()
      local hit = sdk.physics.raycast({DOWN}, {{exclude = {{'s'}}}})
      if hit then sdk.log(tostring(hit.body) .. hit.toi .. tostring(sdk.physics.read('s'))) end
    end}}"""
    game = play_mods(
        [write_mod(tmp_path / id, lua, id=id) for id, lua in [("a", owner), ("b", asker)]]
    )
    game.run(2)
    assert logged(game) == ["nil8.0nil"]
