"""The later tyre model and its assists, in the scenarios of the game's own tests."""

import math

import pytest

from skatemod.base.geometry.shapes import Box
from skatemod.base.geometry.vectors import tilt_degrees, unrotate
from skatemod.game.builds import API1_TYRES
from skatemod.sim.maps.grounds import flat
from skatemod.sim.physics.specs import BodySpec, ColliderSpec
from skatemod.sim.systems.api1.vehicles.controls import Controls
from support.karts import Bench

THROTTLE = Controls(throttle=1)


def kart(height=1.0, **fields):
    return Bench(API1_TYRES, flat(1000), (0, height, 0), **{"tire_grip": 1.3, **fields})


def settled(**fields):
    return kart(**fields).run(240)


def local_rates(bench):
    state = bench.kart.body.state()
    return unrotate(state.rotation, state.angvel)


def test_the_brake_overrides_the_throttle():
    bench = settled().run(360, THROTTLE)

    assert bench.kart.speed > 5
    assert abs(bench.run(360, Controls(throttle=1, brake=1)).kart.speed) < 0.2


def test_reverse_wakes_a_sleeping_kart_and_forward_throttle_turns_it_round():
    bench = settled().run(240)

    assert bench.kart.body.is_sleeping()
    assert -8 < bench.run(240, Controls(throttle=-1)).kart.speed < -1
    assert bench.run(480, THROTTLE).kart.speed > 2


def test_each_tyre_stays_inside_its_friction_circle():
    bench = settled()
    fullest = 0
    for _ in range(1200):
        for wheel in bench.run(1, Controls(throttle=1, steering=0.8)).kart.wheel_states():
            used, limit = math.hypot(wheel.forward_impulse, wheel.side_impulse), wheel.load / 120
            assert used <= limit * 1.3 + 0.001
            fullest = max(fullest, used / limit if limit else 0)
        assert tilt_degrees(bench.kart.body.pose()[1]) < 60

    assert fullest == pytest.approx(1.3)


def test_steering_is_gradual_the_inner_wheel_turns_more_and_reset_clears_it():
    bench = settled()
    left = Controls(throttle=0.2, steering=1)

    assert 0 < bench.run(1, left).kart.wheel_states()[2].steering < 0.05
    wheels = bench.run(120).kart.wheel_states()
    assert wheels[2].steering > wheels[3].steering > 0
    assert wheels[0].spin > 0

    bench.kart.reset((0, 1, 0), 0)
    assert {(wheel.steering, wheel.spin) for wheel in bench.kart.wheel_states()} == {(0, 0)}
    assert bench.kart.speed == 0


def test_driving_is_the_same_at_60_and_120_hz():
    def figures(hz):
        bench, speeds = settled(), []
        for controls, seconds in ((THROTTLE, 4), (Controls(brake=0.4), 1)):
            bench.kart.controls = controls
            for _ in range(seconds * hz):
                bench.simulation.step(1 / hz)
            speeds.append(bench.kart.speed)
        return (*speeds, bench.position[2])

    assert figures(60) == pytest.approx(figures(120), abs=0.05)


def test_sideways_flight_is_no_speed_and_gives_no_tyre_forces():
    bench = kart(height=100)
    bench.kart.body.set_linvel((10, -10, 0))

    wheels = bench.run(1, THROTTLE).kart.wheel_states()

    assert abs(bench.kart.speed) < 0.01
    assert {(wheel.forward_impulse, wheel.side_impulse) for wheel in wheels} == {(0, 0)}


def test_a_minute_of_mixed_driving_stays_finite():
    bench = settled()
    phases = [
        THROTTLE,
        Controls(throttle=0.5, steering=0.6),
        Controls(brake=0.5, steering=-0.3),
        Controls(throttle=-0.5),
        Controls(handbrake=True, steering=0.3),
        Controls(),
    ]
    for controls in phases * 5:
        spins = [wheel.spin for wheel in bench.run(240, controls).kart.wheel_states()]
        assert all(map(math.isfinite, [*bench.kart.body.state().flat(), *spins]))

    assert not bench.simulation.blown_up


def test_a_slippery_surface_reduces_acceleration():
    def speed_on(friction):
        bench = kart(height=2)
        slab = ColliderSpec(Box((50, 0.5, 50)), friction=friction)
        bench.simulation.world.add_body(BodySpec("static", (slab,), (0, 0.5, 0)))
        return bench.run(240).run(360, THROTTLE).kart.speed

    assert speed_on(1) > 1.5 * speed_on(0.1) > 0


def test_a_loose_support_is_pressed_down_and_kicked_back():
    bench = kart(height=50.6)
    raft = BodySpec(
        "dynamic", (ColliderSpec(Box((9, 0.1, 9)), mass=500),), (0, 50, 0), gravity_scale=0
    )
    raft = bench.simulation.world.add_body(raft)

    bench.run(60, THROTTLE)

    assert raft.state().linvel[1] < -0.5
    assert raft.state().linvel[2] < -0.1 < 0.1 < bench.kart.speed


@pytest.mark.parametrize(
    ("controls", "axis", "sign"),
    [(Controls(pitch=1), 0, 1), (Controls(pitch=-1), 0, -1), (Controls(steering=1), 2, -1)],
)
def test_air_control_turns_an_occupied_kart_and_adds_no_lift(controls, axis, sign):
    flown, empty = kart(height=100, air_control=6), kart(height=100, air_control=6)
    flown.kart.set_occupied(True)

    rate = local_rates(flown.run(60, controls))[axis] * sign

    assert rate > 1
    assert local_rates(empty.run(60, controls))[axis] == 0
    assert flown.kart.body.state().linvel == pytest.approx(empty.kart.body.state().linvel, abs=1e-3)
    assert local_rates(flown.run(60, Controls()))[axis] * sign < 0.4 * rate


def test_ground_stability_damps_a_roll():
    def roll_rate(strength):
        bench = settled(ground_stability=strength)
        bench.kart.body.set_angvel((0, 0, 1))
        return local_rates(bench.run(1))[2]

    assert roll_rate(0.8) < roll_rate(0) - 0.02
