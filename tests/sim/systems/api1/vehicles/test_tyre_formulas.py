"""Each number of the later tyre model, against the motion that it implies in closed form."""

import math

import pytest

from skatemod.game.builds import API1_TYRES
from skatemod.sim.maps.grounds import flat
from skatemod.sim.systems.api1.vehicles.assists import apply_assists
from skatemod.sim.systems.api1.vehicles.controls import Controls
from support.karts import REFERENCE_KART, TWO_WHEELER, Bench

STEP = 1 / 120
MASS = REFERENCE_KART["mass"]
REAR_RADIUS = REFERENCE_KART["wheels"][0]["radius"]
RIM_MASS = 0.01 * MASS


def airborne(**fields):
    return Bench(API1_TYRES, flat(100), (0, 500, 0), **fields)


def settled(**fields):
    bench = Bench(API1_TYRES, flat(100), (0, 0.5, 0), **fields).run(120)
    bench.kart.body.wake()
    return bench


def held_at(bench, velocity, steps, controls=None):
    for _ in range(steps):
        bench.kart.body.set_linvel(velocity)
        bench.run(1, controls)
    return bench.kart


@pytest.mark.parametrize("speed", [0, 10, 25])
def test_the_steering_angle_falls_with_the_square_of_the_speed(speed):
    bike = held_at(airborne(**TWO_WHEELER), (0, 0, speed), 30, Controls(steering=1))

    assert bike.wheel_states()[1].steering == pytest.approx(0.5 / (1 + 0.008 * speed**2), rel=1e-3)


def test_the_steering_moves_at_a_fixed_rate():
    bike = airborne(**TWO_WHEELER).run(12, Controls(steering=1)).kart

    assert bike.wheel_states()[1].steering == pytest.approx(2.5 * 12 * STEP)


def test_air_drag_grows_with_the_square_of_the_speed():
    after = held_at(airborne(), (0, 0, 40), 1).speed

    force = MASS * (40 - after * (1 + 0.08 * STEP)) / STEP
    assert force == pytest.approx(0.398125 * 40**2, rel=0.005)


def test_a_free_wheel_spins_up_against_a_hundredth_of_the_mass():
    kart = airborne().run(1, Controls(throttle=1)).kart

    rim_speed = REFERENCE_KART["engine_force"] / 2 * STEP / RIM_MASS
    assert kart.wheel_speed() == pytest.approx(rim_speed / REAR_RADIUS, rel=1e-4)


@pytest.mark.parametrize(("throttle", "rim_speed"), [(1, 25), (-1, -8)])
def test_a_free_wheel_stops_gaining_at_the_top_speed(throttle, rim_speed):
    kart = airborne().run(90, Controls(throttle=throttle)).kart

    assert kart.wheel_speed() == pytest.approx(rim_speed / REAR_RADIUS, rel=1e-3)


def test_the_brake_takes_its_impulse_from_a_free_wheel_each_step():
    bench = airborne(brake_impulse=4).run(90, Controls(throttle=1))

    slowed = bench.run(10, Controls(brake=0.5)).kart.wheel_speed() * REAR_RADIUS

    assert slowed == pytest.approx(25 - 10 * 0.5 * 4 / RIM_MASS, rel=1e-3)


def test_a_small_slip_angle_gives_a_side_force_of_eight_loads_to_the_radian():
    bench = settled()
    pose = bench.kart.body.pose()
    held_at(bench, (0, 0, 20), 20)  # spins the wheels up
    bench.kart.body.set_pose(*pose)
    bench.kart.body.set_angvel((0, 0, 0))

    wheel = held_at(bench, (0.5, 0, 20), 1).wheel_states()[0]

    force = abs(wheel.side_impulse) / STEP
    assert force == pytest.approx(8 * wheel.load * math.atan(0.5 / 20), rel=0.03)


def test_coasting_is_slowed_by_rolling_resistance_drag_and_damping():
    bench = settled()
    before = held_at(bench, (0, 0, 1), 60).speed

    after = bench.run(120).kart.speed

    speed = (before + after) / 2
    force = 0.015 * MASS * 9.81 + 0.398125 * speed**2 + 0.08 * MASS * speed
    assert before - after == pytest.approx(force / (MASS + 4 * RIM_MASS), rel=0.03)


@pytest.mark.parametrize(("roll", "rate"), [(0.05, 0), (-0.05, 0), (0, 1)])
def test_ground_stability_is_a_damped_spring_on_the_roll(roll, rate):
    bench = settled(ground_stability=0.5)
    kart = bench.kart
    kart.body.set_pose(bench.position, (0, 0, math.sin(roll / 2), math.cos(roll / 2)))
    kart.body.set_angvel((0, 0, rate))

    apply_assists(kart, kart.wheel_states(), STEP)

    acceleration = (kart.body.state().angvel[2] - rate) / STEP
    assert acceleration == pytest.approx(0.5 * (-24 * math.sin(roll) - 8 * rate), rel=1e-3)


@pytest.mark.parametrize(("limit", "acceleration"), [(10, 3 * (2.5 - 1)), (2, 2)])
def test_air_control_closes_on_a_pitch_rate_within_its_limit(limit, acceleration):
    bench = airborne(air_control=limit)
    bench.kart.set_occupied(True)
    bench.kart.body.set_angvel((1, 0, 0))

    rate = bench.run(1, Controls(pitch=1)).kart.body.state().angvel[0]

    assert (rate * (1 + 0.5 * STEP) - 1) / STEP == pytest.approx(acceleration, rel=0.01)


@pytest.mark.parametrize(("brake", "pulls"), [(0.009, True), (0.011, False)])
def test_a_hundredth_of_the_brake_cuts_the_throttle(brake, pulls):
    kart = airborne().run(1, Controls(throttle=1, brake=brake)).kart

    assert (kart.wheel_speed() > 0) == pulls


def test_at_a_standstill_the_slip_angle_is_taken_against_one_metre_a_second():
    bench = settled(inertia_half_extents=[9, 9, 9])
    bench.kart.body.set_angvel((0, 0, 0))

    wheel = held_at(bench, (0.1, 0, 0), 1).wheel_states()[0]

    force = abs(wheel.side_impulse) / STEP
    assert force == pytest.approx(8 * wheel.load * math.atan(0.1), rel=0.03)
