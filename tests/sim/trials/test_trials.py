import json

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.game.builds import API1, API1_TYRES
from skatemod.project.mod import open_mod
from skatemod.reports.terminal import console
from skatemod.reports.text.trials import print_trials
from skatemod.sim.trials.host_driver import HostDriver
from skatemod.sim.trials.manoeuvres import climb
from skatemod.sim.trials.run import run_trials, run_vehicle_trials
from support.bare_rapier import BareKart, level, ramp
from support.karts import REFERENCE_KART, TWO_WHEELER, kart_definition, write_kart_mod

WHEELS = REFERENCE_KART["wheels"]
LONG_NOSE = {"half_extents": [0.5, 0.14, 1.8], "collider_rounding": 0, "chassis_friction": 0.3}


def trials(inclines=(), build=API1, steepest=False, **fields):
    driver = HostDriver(kart_definition(build, **fields), build)
    results = run_vehicle_trials(driver, "vehicle.json", inclines, steepest=steepest)
    return {result.name: result for result in results}


def codes(result):
    return [finding.code for finding in result.findings]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    results = run_trials(open_mod(write_kart_mod(tmp_path_factory.mktemp("kart"))))
    return {result.name: result for result in results}


def assert_figures(result, **figures):
    assert result.ok
    assert {key: result.figures[key] for key in figures} == pytest.approx(figures, rel=0.01)


def test_the_straight_run_gives_the_figures_of_bare_rapier(reference):
    kart = BareKart(level(), (0, 2, 0))

    assert_figures(reference["settle"], height=kart.drive(2)[-1, 1], wheels_down=4)
    run_up = kart.drive(3, throttle=1)[-1, 2]
    assert_figures(reference["accelerate"], distance=run_up, speed=kart.speed)
    assert_figures(reference["brake"], distance=kart.drive(2, brake=1)[-1, 2] - run_up)


@pytest.mark.parametrize(("name", "steering"), [("steer-left", 0.5), ("steer-right", -0.5)])
def test_steering_gives_the_figures_of_bare_rapier(reference, name, steering):
    kart = BareKart(level(), (0, 1, 0))
    kart.drive(1)

    assert_figures(reference[name], left=kart.drive(1.5, throttle=1, steering=steering)[-1, 0])


@pytest.mark.parametrize("degrees", [20, 30, 40])
def test_a_climb_gives_the_figures_of_bare_rapier(reference, degrees):
    kart = BareKart(ramp(degrees), (0, 1, -2))
    kart.drive(2)

    _, max_y, max_z = kart.drive(8, throttle=1).max(axis=0)

    assert_figures(reference[f"incline-{degrees}"], max_y=max_y, max_z=max_z)


def test_the_reference_kart_is_warned_only_of_its_somersault(reference):
    warned = {name: codes(result) for name, result in reference.items() if result.warnings}

    assert warned == {"brake": ["overturns"]}
    assert reference["brake"].warnings[0].fields[0] == "brake_impulse"


@pytest.mark.parametrize("engine_force", [1800, 600])
def test_the_steepest_incline_passes_and_one_degree_more_does_not(engine_force):
    result = trials([30], steepest=True, engine_force=engine_force)["incline-30"]
    steepest = result.figures["steepest_degrees"]
    driver = HostDriver(kart_definition(engine_force=engine_force), API1)

    assert climb(driver, steepest).passes
    assert not climb(driver, steepest + 1).passes


@pytest.mark.parametrize(
    ("fault", "trial", "code", "cure"),
    [
        ({"engine_force": 600}, "incline-40", "too-little-force", {"engine_force": 1730}),
        (LONG_NOSE, "incline-40", "nose-hit", {"half_extents": [0.5, 0.14, 0.65]}),
        ({"tire_grip": 0.2}, "incline-40", "wheels-slipped", {"tire_grip": 3}),
        ({"max_speed": 1}, "incline-40", "speed-limited", {"max_speed": 7}),
        (
            {"center_of_mass": [0, 0.3, 0]},
            "incline-40",
            "reared-over",
            {"center_of_mass": [0, -0.2, 0]},
        ),
        ({"engine_force": 0}, "accelerate", "too-little-force", {"engine_force": 340}),
        ({"max_speed": 2}, "accelerate", "speed-limited", {"max_speed": 5}),
        ({"tire_grip": 0.1}, "accelerate", "wheels-slipped", {"tire_grip": 1}),
        ({"brake_impulse": 1}, "brake", "weak-brakes", {"brake_impulse": 5.6}),
        ({"mass": 3000}, "settle", "too-heavy", {"mass": 1000}),
        ({"suspension_stiffness": 1}, "settle", "soft-suspension", {"suspension_stiffness": 30}),
        (
            {"collider_offset": [0, -0.7, 0]},
            "settle",
            "body-on-the-ground",
            {"collider_offset": [0, 0, 0]},
        ),
        (
            {"steering_angle": 0.01, "engine_force": 900},
            "steer-right",
            "weak-steering",
            {"steering_angle": 0.3},
        ),
        (
            {"wheels": [{**wheel, "steering": False} for wheel in WHEELS]},
            "steer-left",
            "no-steering",
            {"wheels": WHEELS},
        ),
        (
            {"wheels": [{**wheel, "steering": wheel["driven"]} for wheel in WHEELS]},
            "steer-left",
            "rear-steering",
            {"wheels": WHEELS},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_names_its_cause_and_the_field_that_cures_it(fault, trial, code, cure):
    inclines = [40] if trial == "incline-40" else []

    failure = trials(inclines, **fault)[trial].failure

    assert failure.code == code
    assert [failure.fields[0]] == list(cure)
    assert trials(inclines, **{**fault, **cure})[trial].ok


def test_an_origin_that_rests_too_high_fails_only_settle():
    def lowered(point):
        return [point[0], point[1] - 0.6, point[2]]

    results = trials(
        wheels=[{**wheel, "position": lowered(wheel["position"])} for wheel in WHEELS],
        center_of_mass=lowered(REFERENCE_KART["center_of_mass"]),
    )

    assert {name: r.failure.code for name, r in results.items() if not r.ok} == {
        "settle": "rest-height"
    }


def test_passing_the_mark_on_momentum_is_a_warning():
    result = trials([20], engine_force=600)["incline-20"]

    assert result.ok
    assert codes(result) == ["stalls"]
    assert result.warnings[0].fields[0] == "engine_force"


def test_a_narrow_kart_passes_steering_with_a_warning_that_it_tips():
    narrow = [{**w, "position": [w["position"][0] / 3, *w["position"][1:]]} for w in WHEELS]

    result = trials(wheels=narrow)["steer-left"]

    assert result.ok
    assert codes(result) == ["tips"]


def test_a_two_wheeler_is_told_why_it_falls():
    results = trials(**TWO_WHEELER)

    assert {code for result in results.values() for code in codes(result)} == {"single-track"}
    assert not results["settle"].ok


def test_a_ramp_too_gentle_to_rise_two_metres_can_still_be_passed():
    assert trials([2.5])["incline-2.5"].ok


def test_the_later_tyres_pass_the_trials_and_do_not_somersault():
    results = trials([30], API1_TYRES, tire_grip=1.3)

    assert [codes(result) for result in results.values()] == [[]] * 6


def test_every_definition_is_tried_on_the_configured_inclines_unless_others_are_asked(tmp_path):
    mod = write_kart_mod(tmp_path)
    (mod / "truck.json").write_text(json.dumps(REFERENCE_KART), encoding="utf-8")
    (mod / "skatemod.toml").write_text("[trials]\ninclines = [25]\n", encoding="utf-8")

    def inclines(asked):
        results = run_trials(open_mod(mod), asked, steepest=False)
        return [(r.vehicle, r.name) for r in results if r.name.startswith("incline")]

    assert inclines(None) == [("truck.json", "incline-25"), ("vehicle.json", "incline-25")]
    assert inclines([35]) == [("truck.json", "incline-35"), ("vehicle.json", "incline-35")]


@pytest.mark.parametrize("degrees", [0, -5, 86, float("nan")])
def test_an_impossible_incline_is_refused(tmp_path, degrees):
    with pytest.raises(SkatemodError, match="an incline cannot be"):
        run_trials(open_mod(write_kart_mod(tmp_path)), [degrees])


def test_a_recorder_hears_each_step_of_each_trial(tmp_path):
    last = {}

    def record(vehicle, name, ground, seconds, pose, run):
        last[name] = (seconds, pose[0][2])

    results = run_trials(open_mod(write_kart_mod(tmp_path)), [20], steepest=False, record=record)

    assert list(last) == [result.name for result in results]
    assert last["accelerate"] == pytest.approx((5, 33.733), abs=1e-3)


def test_the_terminal_gives_each_reason_once(capsys):
    results = trials([30, 40], steepest=True, tire_grip=0.2)

    print_trials(console(), list(results.values()))

    text = capsys.readouterr().out
    assert text.count("FAIL") == 2
    assert text.count("help: raise tire_grip") == 1
    assert "as in incline-30" in text
    assert "steepest incline climbed: 15°" in text
