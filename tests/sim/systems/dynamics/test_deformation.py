import numpy as np
import pytest
from pytest import approx

from skatemod.base.geometry.shapes import Sphere, shape_bounds
from skatemod.base.geometry.vectors import IDENTITY, to_world
from skatemod.sim.systems.dynamics.denting import Impact, strike
from skatemod.sim.systems.dynamics.system import Dynamics
from support.dynamics import HIGH, body, stage

POST, WALL = "box(0.13, 4, 0.2)", "box(4, 4, 0.2)"


def block(y=HIGH, options=""):
    return f"""spawn('block', {{0, {y}, 0}}, {{shape = box(1, 0.5, 1), mass = 1000,
      linear_damping = 0, angular_damping = 0,
      deformation = {{resolution = {{9, 5, 9}}, {options}}}}})
    """


def obstacle(shape, z):
    return f"spawn('obstacle', {{0, {HIGH}, {z}}}, {{shape = {shape}, body_type = 'static'}})"


def crash(folder, speed, options=""):
    load = (
        block(options=options) + obstacle(WALL, 1.4) + f"P.set_linvel('block', {{0, 0, {speed}}})"
    )
    return stage(folder, load, "P.force('block', {0, 9810, 0})", 45)


def test_a_crash_dents_the_collider_and_keeps_the_mass(tmp_path):
    game = crash(tmp_path, 15)
    record = game.system(Dynamics).require("demo", "block")
    assert body(game, "block")["dents"] == 1
    assert body(game, "block")["deepest_dent"] == approx(0.22, abs=0.02)
    mass, center, inertia, _ = record.body.mass_properties()
    assert (mass, *center) == approx((1000, 0, 0, 0), abs=0.01)
    assert sorted(inertia) == approx([1250 / 3, 1250 / 3, 2000 / 3], rel=1e-4)
    corners = [to_world(record.pose, (x, y, 0.98)) for x in (-0.98, 0.98) for y in (-0.48, 0.48)]
    world = game.system(Dynamics).world
    solid = [
        world.overlaps(Sphere(0.001), (at, IDENTITY)) == record.body.colliders for at in corners
    ]
    assert True in solid and False in solid


@pytest.mark.parametrize(("speed", "dents"), [(4.5, 0), (6, 1)])
def test_only_a_blow_above_the_yield_speed_dents(tmp_path, speed, dents):
    assert body(crash(tmp_path, speed, "yield_speed = 5"), "block")["dents"] == dents


def test_resting_leaves_no_dent(tmp_path):
    slab = "spawn('slab', {0, 1, 0}, {shape = box(4, 0.5, 4), body_type = 'static'})"
    assert body(stage(tmp_path, slab + block(y=2), "", 150), "block")["dents"] == 0


def test_a_fall_onto_the_map_dents_the_underside(tmp_path):
    game = stage(tmp_path, block(y=6), "", 90)
    lattice = game.system(Dynamics).require("demo", "block").lattice
    lifted = lattice.offsets[..., 1].max(axis=(0, 2))
    assert (lifted[0], lifted[-1]) == approx((0.22, 0), abs=0.01)


def struck(folder, shape, depth, times=1):
    """Lua cannot ask for one dent of a given depth, so this strikes the block directly."""
    dynamics = stage(folder, block() + obstacle(shape, 1.2)).system(Dynamics)
    record, other = (dynamics.require("demo", key) for key in ("block", "obstacle"))
    dynamics.world.refresh_queries()
    for _ in range(times):
        blow = Impact(other.body.colliders[0], (0, HIGH, 1), (0, 0, -1), depth)
        strike(dynamics.world, record, record.lattice, blow)
    return dynamics.world, record


def z_offset(record, x, z=1):
    return record.lattice.displacement(np.array([[x, 0, z]]))[0, 2]


def test_a_post_leaves_a_narrow_dent(tmp_path):
    world, record = struck(tmp_path, POST, 0.2)
    assert z_offset(record, 0) < -0.15
    assert abs(z_offset(record, 0.75)) < 0.0001
    record.body.colliders[0].set_shape(record.lattice.shape())
    world.refresh_queries()
    surface = world.cast_ray((0, HIGH, 0.99), (0, 0, -1), 1).point[2]
    assert surface == approx(1 + z_offset(record, 0), abs=0.015)


def test_a_wall_leaves_a_wide_dent(tmp_path):
    _, record = struck(tmp_path, WALL, 0.2)
    assert z_offset(record, 0.75) < -0.02
    assert abs(z_offset(record, 0, z=-1)) < 0.0001
    assert shape_bounds(record.lattice.shape())[0] == approx((-1, -0.5, -1))


@pytest.mark.parametrize(("depth", "deepest"), [(0.22, 0.22), (1.0, 0.55)])
def test_dents_never_exceed_the_largest_displacement(tmp_path, depth, deepest):
    _, record = struck(tmp_path, WALL, depth, times=100)
    assert record.lattice.deepest() == approx(deepest, abs=0.001)
