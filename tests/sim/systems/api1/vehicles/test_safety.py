"""The rider's ejection, in the scenarios of the game's own tests."""

import math

import pytest

from skatemod.base.geometry.shapes import Box
from skatemod.game.builds import API1, API1_SAFETY, API1_TYRES
from skatemod.sim.maps.grounds import trial_ramp
from skatemod.sim.physics.specs import BodySpec, ColliderSpec
from skatemod.sim.systems.api1.vehicles.chassis import chassis_collider
from skatemod.sim.systems.api1.vehicles.controls import Controls
from support.karts import Bench

UPSIDE_DOWN = (0, 0, 1, 0)
both_builds = pytest.mark.parametrize("build", [API1_SAFETY, API1_TYRES], ids=lambda b: b.name)


def thrown_at(build, center, half_extents, speed, **fields):
    bench = Bench(build, position=(0, 0.6, 0), **fields)
    bench.simulation.world.add_body(BodySpec("static", (ColliderSpec(Box(half_extents)),), center))
    bench.kart.set_occupied(True)
    bench.kart.body.set_linvel((0, 0, speed))
    return bench


def ejection_within(bench, steps):
    for _ in range(steps):
        if (rider := bench.run(1).kart.rider) and rider.ejection:
            return rider.ejection
    return None


@both_builds
def test_a_wall_throws_the_rider_on_at_the_speed_before_the_crash(build):
    bench = thrown_at(build, (0, 1, 3), (5, 2, 0.2), 20)

    ejection = ejection_within(bench, 120)

    assert ejection.reason in ("crash", "rider_impact")
    assert ejection.velocity[2] > 15
    bench.kart.set_occupied(False)
    assert ejection_within(bench, 60) is None
    assert len(bench.kart.body.colliders) == 1


@both_builds
def test_a_low_beam_hits_the_rider(build):
    bench = thrown_at(build, (0, 1.55, 3), (5, 0.15, 0.2), 18)

    assert ejection_within(bench, 120).reason == "rider_impact"


@both_builds
def test_a_kerb_that_stops_only_the_chassis_is_a_crash(build):
    bench = thrown_at(build, (0, 0.3, 3), (5, 0.35, 0.2), 20)

    assert ejection_within(bench, 120).reason == "crash"


@pytest.mark.parametrize(
    ("build", "fields"), [(API1, {}), (API1_SAFETY, {"rider_safety": {"enabled": False}})]
)
def test_without_rider_safety_the_kart_passes_under_the_beam(build, fields):
    bench = thrown_at(build, (0, 1.55, 3), (5, 0.15, 0.2), 18, **fields)

    assert ejection_within(bench, 60) is None
    assert bench.position[2] > 6


@pytest.mark.parametrize(
    ("build", "occupied", "thrown"),
    [(API1_SAFETY, True, True), (API1_SAFETY, False, False), (API1_TYRES, True, False)],
)
def test_flying_upside_down_ejects_only_before_air_control(build, occupied, thrown):
    bench = Bench(build)
    bench.kart.body.set_pose((0, 4, 0), UPSIDE_DOWN)
    bench.kart.body.set_linvel((5, 0, 0))
    bench.kart.set_occupied(occupied)

    ejection = ejection_within(bench, 30)

    assert bool(ejection) == thrown
    if thrown:
        assert ejection.reason == "inverted"
        assert ejection.velocity[0] > 4


def test_lying_upside_down_still_ejects_in_the_later_builds():
    limits = {"crash_delta_v": 50, "hit_impulse": 10000, "offset": [0, 0, 0], "radius": 0.1}
    bench = Bench(API1_TYRES, seat=[0, 0, 0], rider_safety={**limits, "half_height": 0.05})
    bench.kart.body.set_pose((0, 0.3, 0), UPSIDE_DOWN)
    bench.kart.set_occupied(True)

    assert ejection_within(bench, 240).reason == "inverted"


def test_the_ejection_is_capped():
    bench = Bench(API1_SAFETY)
    bench.kart.body.set_pose((0, 50, 0), UPSIDE_DOWN)
    bench.kart.body.set_linvel((90, 0, 0))
    bench.kart.body.set_angvel((0, 40, 0))
    bench.kart.set_occupied(True)

    ejection = ejection_within(bench, 30)

    assert math.hypot(*ejection.velocity) == pytest.approx(60)
    assert math.hypot(*ejection.angular_velocity) == pytest.approx(15)


@both_builds
def test_an_ordinary_ramp_keeps_the_rider_aboard(build):
    bench = Bench(build, ground=trial_ramp(30, start_z=-20), position=(0, 0.6, -2))
    bench.kart.set_occupied(True)
    bench.kart.controls = Controls(throttle=1)

    assert any(bench.run(1).position[2] > 10 for _ in range(960))
    assert bench.kart.rider.ejection is None


@both_builds
def test_a_vehicle_that_cannot_be_pushed_stops_the_kart_and_ejects(build):
    bench = Bench(build, position=(0, 0.7, -4)).run(120)
    place = (0.0, bench.position[1], 0.0)
    chassis = chassis_collider(bench.kart.definition, build)
    remote = bench.simulation.world.add_body(BodySpec("kinematic", (chassis,), place))
    bench.kart.set_occupied(True)
    bench.kart.body.set_linvel((0, 0, 15))

    assert ejection_within(bench, 120)
    assert bench.position[2] < 1
    assert remote.pose()[0] == place
