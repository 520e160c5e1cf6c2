"""The scenarios of the game's own vehicle tests, and the quirks of its first builds."""

import math

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.base.geometry.vectors import heading_of
from skatemod.game.builds import API1, API1_BIKES
from skatemod.sim.systems.api1.vehicles.controls import Controls
from support.karts import REFERENCE_KART, Bench

THROTTLE = Controls(throttle=1)


def test_reset_gives_an_exact_upright_pose_and_keeps_the_old_speed_for_one_step():
    bench = Bench().run(120).run(120, THROTTLE)
    speed = bench.kart.speed

    bench.kart.reset((5, 2, 5), 1.0)

    assert bench.position == (5, 2, 5)
    assert heading_of(bench.kart.body.pose()[1]) == pytest.approx(1.0)
    assert bench.kart.body.state().flat()[7:] == (0,) * 6
    assert bench.kart.controls == Controls()
    assert bench.kart.speed == speed > 5
    assert bench.run(1).kart.speed == 0


def test_removing_the_vehicle_leaves_only_the_ground():
    bench = Bench().run(120)

    bench.simulation.remove(bench.kart)
    bench.simulation.step(1 / 60)

    assert bench.simulation.world.cast_ray((0, 5, 0), (0, -1, 0), 9).collider.body.tag == "ground"


def test_two_karts_collide_head_on_and_stay_finite():
    bench = Bench(position=(0, 1, -4))
    other = bench.simulation.spawn(bench.kart.definition, (0, 1, 4), math.pi)
    other.controls = THROTTLE

    bench.run(400, THROTTLE)

    assert bench.position[2] < Bench(position=(0, 1, -4)).run(400, THROTTLE).position[2] - 10
    assert all(map(math.isfinite, bench.kart.body.state().flat() + other.body.state().flat()))


def test_a_tick_is_two_substeps():
    by_tick, by_substep = Bench(), Bench()
    by_tick.kart.controls = THROTTLE
    for _ in range(60):
        by_tick.simulation.step(1 / 60)

    assert by_tick.kart.body.state() == by_substep.run(120, THROTTLE).kart.body.state()


def test_a_parked_kart_sleeps_with_a_false_speed_and_only_forward_throttle_wakes_it():
    bench = Bench().run(360)
    parked_at = bench.position

    assert bench.kart.speed == pytest.approx(-0.62, abs=0.01)
    assert bench.run(120, Controls(throttle=-1)).position == parked_at
    assert bench.run(120, THROTTLE).position[2] > 1


def test_the_engine_cuts_out_at_max_speed():
    assert Bench(max_speed=8).run(480, THROTTLE).kart.speed == pytest.approx(8, abs=0.1)


def test_steering_lock_fades_with_speed_and_only_turns_steering_wheels():
    bench = Bench().run(240, THROTTLE)
    speed = bench.kart.speed

    angles = [w.steering for w in bench.run(1, Controls(steering=1)).kart.wheel_states()]

    assert angles == pytest.approx([0, 0] + [0.5 / (1 + 0.025 * speed)] * 2)


def test_the_handbrake_holds_the_rear_wheels_unless_they_are_being_driven():
    def speed_after(controls):
        return Bench(brake_impulse=8).run(240, THROTTLE).run(120, controls).kart.speed

    assert speed_after(Controls(handbrake=True)) < speed_after(Controls()) - 5
    assert speed_after(Controls(throttle=1, handbrake=True)) == speed_after(THROTTLE)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("tire_grip", 0.25),
        ("engine_force", 900),
        ("max_speed", 4),
        ("steering_angle", 0.125),
        ("brake_impulse", 2),
    ],
)
def test_a_tuned_field_acts_exactly_as_if_it_had_been_in_the_file(field, value):
    def drive(bench):
        bench.run(180, Controls(throttle=1, steering=0.5)).run(30, Controls(brake=0.1))
        return bench.kart.body.state()

    tuned, born = Bench(position=(0, 3, 0)).run(10), Bench(position=(0, 3, 0), **{field: value})
    tuned.kart.tune(**{field: value})

    assert drive(tuned) == drive(born.run(10)) != drive(Bench(position=(0, 3, 0)).run(10))


def test_tuning_the_grip_on_the_move_keeps_the_inputs_and_the_wheels_turning():
    plain, tuned = (Bench().run(240, THROTTLE) for _ in range(2))
    before = tuned.kart.wheel_states()

    tuned.kart.tune(tire_grip=5)

    assert tuned.kart.wheel_states() == before
    spins = [[w.spin for w in bench.run(60).kart.wheel_states()] for bench in (plain, tuned)]
    assert spins[1] == pytest.approx(spins[0], rel=1e-3)
    assert tuned.kart.speed == pytest.approx(plain.kart.speed, rel=1e-3)


def test_the_engine_volume_can_be_tuned_to_zero():
    kart = Bench().kart

    kart.tune(engine_volume=0)

    assert kart.definition.engine_audio.volume == 0


def test_the_chassis_slides_more_freely_in_the_later_builds():
    def slide(build):
        bench = Bench(build, position=(0, 0.15, 0))
        bench.kart.body.set_pose((0, 0.15, 0), (0, 0, 1, 0))
        bench.kart.body.set_linvel((0, 0, 3))
        return bench.run(120).position[2]

    assert slide(API1) < 1 < 2 < slide(API1_BIKES)


def test_a_bike_is_refused_and_a_kart_on_the_same_build_drives():
    wheels = [REFERENCE_KART["wheels"][0], REFERENCE_KART["wheels"][2]]

    with pytest.raises(SkatemodError, match=r"bike\.enabled"):
        Bench(API1_BIKES, wheels=wheels, bike={"enabled": True})
    assert Bench(API1_BIKES).run(240, THROTTLE).kart.speed > 5
