"""What every engine behind the boundary has to do."""

import math
from itertools import product

import pytest
from pytest import approx

from skatemod.base.geometry.shapes import Box, Capsule, Compound, Hull, Sphere
from skatemod.base.geometry.vectors import DOWN, FORWARD, IDENTITY, UP, axis_angle, tilt_degrees
from skatemod.sim.maps.catalog import load_map
from skatemod.sim.physics.engines import new_world
from skatemod.sim.physics.specs import (
    BodySpec,
    ColliderSpec,
    DegenerateShape,
    MassProperties,
    PhysicsError,
)
from skatemod.sim.physics.world import SOLIDS, Filter, add_ground, apply_inertia
from support.engines import needs_engine

STEP = 1 / 120
CUBE = Box((0.5, 0.5, 0.5))


def cube_at(x):
    return Hull(tuple(product((x - 0.5, x + 0.5), (-0.5, 0.5), (-0.5, 0.5))))


@pytest.fixture(params=["rapier", "bullet"])
def world(request):
    world = new_world(needs_engine(request.param))
    yield world
    world.close()


@pytest.fixture
def ground(world):
    return add_ground(world, load_map("flat"))


def add(world, position, shape=CUBE, kind="dynamic", body=None, **collider):
    collider = ColliderSpec(shape, **{"mass": 10.0, **collider})
    return world.add_body(BodySpec(kind, (collider,), position, **(body or {})))


def run(world, seconds):
    for _ in range(round(seconds / STEP)):
        assert not world.step(STEP)


def test_free_fall(world):
    body = add(world, (0, 100, 0))
    run(world, 1)
    assert body.state().linvel[1] == approx(-9.81, abs=1e-3)
    assert body.state().position[1] == approx(100 - 9.81 / 2, abs=0.05)


def test_damping_divides_the_speed_once_a_step(world):
    body = add(world, (0, 0, 0), body={"linear_damping": 2, "angular_damping": 1})
    body.set_linvel((10, 0, 0))
    body.set_angvel((0, 3, 0))
    run(world, 1)
    assert body.state().linvel[0] == approx(10 / (1 + 2 * STEP) ** 120, rel=1e-3)
    assert body.state().angvel[1] == approx(3 / (1 + STEP) ** 120, rel=1e-3)


def test_an_impulse_off_centre_also_spins(world):
    body = add(world, (0, 0, 0))
    body.apply_impulse((0, 0, 20), (0.5, 0, 0))
    assert body.state().flat()[7:] == approx((0, 0, 2, 0, -10 / (10 / 6), 0), abs=1e-4)
    assert body.velocity_at((0.5, 0, 0)) == approx((0, 0, 5), abs=1e-4)


def test_a_force_and_a_torque_act_until_cleared(world):
    body = add(world, (0, 0, 0))
    body.set_force((999, 0, 0))
    body.set_force((20, 0, 0))
    body.set_torque((0, 5, 0))
    run(world, 1)
    body.clear_forces()
    run(world, 1)
    assert (body.state().linvel[0], body.state().angvel[1]) == approx((2, 3), rel=1e-3)


def test_given_mass_properties_ignore_the_colliders_offset(world):
    mass = MassProperties(4.0, (0, -0.25, 0.5), (1, 2, 3))
    turned = {"rotation": axis_angle(UP, math.pi / 2)}
    body = add(world, (1, 2, 3), body=turned, mass=mass, offset=(0, 1, 0))
    assert body.pose()[0] == approx((1, 2, 3))
    assert body.center_of_mass() == approx((1.5, 1.75, 3), abs=1e-5)
    assert apply_inertia(body, (1, 1, 1)) == approx((3, 2, 1), abs=1e-4)
    assert apply_inertia(body, (3, 2, 1), inverse=True) == approx((1, 1, 1), abs=1e-4)


@pytest.mark.parametrize(
    ("shape", "offset", "height"),
    [
        (CUBE, (0, 0, 0), 0.5),
        (CUBE, (0, -1, 0), 1.5),
        (Box((0.5, 0.3, 0.5), rounding=0.1), (0, 0, 0), 0.3),
        (Sphere(0.4), (0, 0, 0), 0.4),
        (cube_at(0), (0, 0, 0), 0.5),
        (Compound((cube_at(-2), cube_at(2))), (0, 0, 0), 0.5),
    ],
)
def test_shapes_rest_at_their_height(world, ground, shape, offset, height):
    body = add(world, (1, height + 0.3, 3), shape, offset=offset)
    run(world, 1.5)
    assert body.pose()[0] == approx((1, height, 3), abs=0.05)
    assert body.pose()[0][1] == approx(height, abs=0.005)
    assert tilt_degrees(body.pose()[1]) < 1 or isinstance(shape, Sphere)


def test_a_capsule_lies_along_y(world):
    add(world, (0, 0, 0), Capsule(1.0, 0.25), "static")
    world.refresh_queries()
    assert world.cast_ray((0, 5, 0), DOWN, 10).distance == approx(3.75, abs=0.01)
    assert world.cast_ray((0, 0, -5), FORWARD, 10).distance == approx(4.75, abs=0.01)


@pytest.mark.parametrize(("lowest", "friction"), [(False, 0.6), (True, 0.2)])
def test_friction_on_the_map(world, ground, lowest, friction):
    body = add(world, (20, 0.1, 3), Box((0.5, 0.1, 0.5)), friction=0.2, lowest_friction=lowest)
    run(world, 0.25)
    body.set_linvel((6, 0, 0))
    run(world, 0.5)
    assert body.state().linvel[0] == approx(6 - friction * 9.81 * 0.5, abs=0.15)


def test_a_resting_contact_carries_the_weight(world, ground):
    body = add(world, (1, 0.5, 3))
    run(world, 0.4)
    (contact,) = world.contacts(body.colliders[0])
    assert (contact.a, contact.b) == (body.colliders[0], ground.colliders[0])
    assert contact.impulse == approx(10 * 9.81 * STEP, rel=0.05)
    assert sum(point.impulse for point in contact.points) == approx(contact.impulse, rel=0.01)
    assert all(point.normal == approx(DOWN, abs=0.01) for point in contact.points)
    assert all(abs(point.point[1]) < 0.02 for point in contact.points)
    assert world.contact_impulse(contact.b, contact.a) == approx(contact.impulse)
    assert world.contact(contact.b, contact.a).points[0].normal == approx(UP, abs=0.01)


def test_contact_changes_follow_landing_and_take_off(world, ground):
    body = add(world, (1, 0.7, 3))
    world.contact_changes()
    run(world, 0.5)
    assert [({a.body, b.body}, on) for a, b, on in world.contact_changes()] == [
        ({ground, body}, True)
    ]
    assert world.near_pairs()() == {(ground.id, body.id)}
    body.set_linvel((0, 5, 0))
    run(world, 0.2)
    assert [on for _, _, on in world.contact_changes()] == [False]
    assert world.near_pairs()() == set()


def test_a_collision_keeps_momentum(world):
    weightless = {"gravity_scale": 0.0}
    a, b = add(world, (0, 0, 0), body=weightless), add(world, (0, 0, 2), body=weightless, mass=30.0)
    a.set_linvel((0, 0, 4))
    run(world, 1)
    assert 10 * a.state().linvel[2] + 30 * b.state().linvel[2] == approx(40, rel=1e-3)
    assert b.state().linvel[2] == approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("membership", "filter", "held"), [(1, 2, True), (1, 4, False), (4, 2, False)]
)
def test_each_must_be_in_the_others_filter(world, membership, filter, held):
    add(world, (0, 0, 0), kind="static", membership=2, filter=1)
    body = add(world, (0, 1, 0), membership=membership, filter=filter)
    run(world, 0.3)
    assert (body.pose()[0][1] > 0.9) is held
    assert bool(world.near_pairs()()) is held


def test_a_sensor_is_listed_while_it_intersects_and_stops_nothing(world):
    block = add(world, (0, 0, 0), kind="static")
    ball = add(world, (0, 2, 0), Sphere(0.25), sensor=True)
    heights = []
    for _ in range(150):
        world.step(STEP)
        if world.near_pairs()() == {(block.id, ball.id)}:
            heights.append(ball.pose()[0][1])
    assert (max(heights), min(heights)) == approx((0.75, -0.75), abs=0.13)


def test_a_kinematic_body_ignores_velocities_and_pushes_when_it_travels(world):
    pusher = add(world, (0, 0, 0), kind="kinematic")
    crate = add(world, (0, 0, 1.2), body={"gravity_scale": 0.0})
    pusher.set_linvel((0, 0, 5))
    run(world, 0.1)
    assert pusher.pose()[0] == (0, 0, 0)
    for step in range(1, 61):
        pusher.move_to((0, 0, 2 * STEP * step), IDENTITY)
        world.step(STEP)
    assert pusher.pose()[0] == approx((0, 0, 1), abs=1e-5)
    assert crate.state().linvel[2] == approx(2, abs=0.3)


def test_rays_and_their_filters(world, ground):
    solid = add(world, (1, 2, 3), kind="kinematic")
    sensor = add(world, (1, 5, 3), kind="kinematic", sensor=True)
    world.refresh_queries()

    def hit(*only):
        found = world.cast_ray((1, 10, 3), DOWN, 20, *only)
        assert found.normal == approx(UP, abs=1e-3)
        assert found.point == approx((1, 10 - found.distance, 3), abs=1e-4)
        return found.collider.body, round(found.distance, 2)

    assert hit() == (sensor, 4.5)
    assert hit(SOLIDS) == hit(Filter(exclude=sensor)) == (solid, 7.5)
    assert hit(Filter(static_only=True)) == (ground, 10)
    assert hit(Filter(accept=lambda collider: collider.body is ground)) == (ground, 10)
    assert world.cast_ray((1, 10, 3), DOWN, 4) is None
    inside = world.cast_ray((1, 2, 3), DOWN, 20)
    assert (inside.collider, inside.distance) == (solid.colliders[0], 0)


def test_sweeps_and_overlaps_see_the_gap_in_a_compound(world):
    body = add(world, (0, 0, 0), Compound((cube_at(-2), cube_at(2))), "static")
    world.refresh_queries()
    ball = Sphere(0.1)
    assert world.cast_shape(ball, ((0, 3, 0), IDENTITY), DOWN, 6) is None
    hit = world.cast_shape(ball, ((2, 3, 0), IDENTITY), DOWN, 6)
    assert (hit.distance, *hit.point, *hit.normal) == approx((2.4, 2, 0.5, 0, *UP), abs=0.01)
    assert world.overlaps(ball, ((0, 0, 0), IDENTITY)) == []
    assert world.overlaps(ball, ((2, 0.55, 0), IDENTITY)) == list(body.colliders)
    assert world.overlaps(ball, ((2, 0.65, 0), IDENTITY)) == []


def test_colliders_come_and_go_without_changing_the_mass(world, ground):
    body = add(world, (1, 1.6, 3))
    stilt = world.add_collider(body, ColliderSpec(cube_at(0), offset=(0, -1, 0)))
    run(world, 1)
    assert body.pose()[0][1] == approx(1.5, abs=0.01)
    assert body.mass_properties()[:2] == (approx(10), approx((0, 0, 0), abs=1e-6))
    world.remove_collider(stilt)
    run(world, 1)
    assert body.pose()[0][1] == approx(0.5, abs=0.01)


def test_a_removed_body_holds_nothing_up(world):
    floor, body = add(world, (0, 0, 0), kind="static"), add(world, (0, 1, 0))
    run(world, 1)
    world.remove_body(floor)
    run(world, 0.5)
    assert body.pose()[0][1] < 0
    assert world.near_pairs()() == set()
    assert add(world, (9, 0, 0)).id == 2


def test_a_hull_of_points_on_a_line_is_refused(world):
    with pytest.raises(DegenerateShape):
        add(world, (0, 0, 0), Hull(tuple((n, n, n) for n in range(4))))


def test_a_panic_of_rapier_becomes_an_error_and_the_world_goes_on(world):
    with pytest.raises(PhysicsError, match="gave up while adding a body"):
        add(world, (0, 0, 0), Compound(()))
    body = add(world, (0, 0, 0))
    run(world, 0.1)
    assert body.state().linvel[1] < 0


def test_a_body_whose_speed_overflows_is_handed_back(world):
    calm, wild = add(world, (0, 0, 0)), add(world, (9, 0, 0), mass=0.01)
    wild.apply_impulse((3e38, 0, 0))
    assert list(world.step(STEP)) == [wild]
    world.remove_body(wild)
    run(world, 0.1)
    assert calm.state().linvel[1] < 0
