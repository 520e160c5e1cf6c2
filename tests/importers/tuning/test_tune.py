import json
import shutil

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.importers.tuning.mod import tune_mod, write_tunings
from skatemod.importers.tuning.overrides import played_overrides, suspected_overrides
from skatemod.importers.tuning.result import with_fields
from skatemod.importers.tuning.space import SearchSpace, model_envelope
from skatemod.project.mod import open_mod
from skatemod.sim.trials.run import run_trials
from support.karts import REFERENCE_KART, TWO_WHEELER, kart_definition, kart_files, write_kart_mod
from support.mods import write_mod

WHEELBASE = 1.099
SPAWN_AND_TUNE = """local was_down = false
return { on_fixed_update = function()
    local down = sdk.input.down("F7")
    if down and not was_down then
        sdk.vehicle.spawn("kart", "vehicle.json", {0, 1, 3})
        sdk.vehicle.tune("kart", {brake_impulse = %s})
    end
    was_down = down
end }"""


def definition_in(mod):
    return json.loads((mod / "vehicle.json").read_text(encoding="utf-8"))


def test_tune_stops_the_reference_karts_somersault_and_keeps_its_climb(cli, tmp_path):
    mod = write_kart_mod(tmp_path, SPAWN_AND_TUNE % 90)
    original = (mod / "vehicle.json").read_bytes()

    shown = cli("tune", mod)
    assert shown.code == 0
    assert (mod / "vehicle.json").read_bytes() == original
    assert shown.out.index("overturns") < shown.out.index("90 -> ") < shown.out.index("After")
    assert "main.lua:6: sdk.vehicle.tune sets brake_impulse to 90" in shown.out

    (report,) = cli("tune", mod, "--write", "--format", "json").json["vehicles"]
    (change,) = report["changes"]
    assert report["written"]
    assert f"90 -> {change['after']:g}" in shown.out
    assert definition_in(mod) == {**REFERENCE_KART, "brake_impulse": change["after"]}
    results = {result.name: result for result in run_trials(open_mod(mod))}
    assert not any(result.findings for result in results.values())
    assert results["brake"].figures["max_tilt_degrees"] < 15
    assert results["incline-40"].figures["max_z"] == pytest.approx(45.70, rel=0.01)


@pytest.mark.parametrize(
    "fault",
    [
        {"engine_force": 600},
        {"half_extents": [0.5, 0.14, 1.8], "collider_rounding": 0, "chassis_friction": 0.3},
        {"center_of_mass": [0, 0.25, 0]},
    ],
    ids=["weak", "long-nosed", "top-heavy"],
)
def test_tune_cures_a_kart_without_cheating(tmp_path, fault):
    package = open_mod(write_kart_mod(tmp_path, brake_impulse=5, **fault))

    (tuning,) = tune_mod(package, [40])

    assert not all(result.ok for result in tuning.before)
    assert not any(result.findings for result in tuning.after)
    tuned = json.loads(tuning.tuned)
    assert 2 * tuned["half_extents"][2] >= WHEELBASE
    assert tuned["center_of_mass"][1] > -0.46


def test_no_corner_of_the_search_space_cheats(tmp_path):
    cheat = {"half_extents": [0.1, 0.1, 0.1], "collider_rounding": 0, "center_of_mass": [0, -3, 5]}
    for fields in ({}, cheat, {"collider_offset": [0, 0.1, 0.4]}):
        definition = kart_definition(**fields)
        low, high = envelope = model_envelope(
            open_mod(write_kart_mod(tmp_path, **fields)), definition
        )
        space = SearchSpace(definition, envelope)
        corners = [
            {p.name: p.value_at(pattern >> (n % 3) & 1) for n, p in enumerate(space.parameters)}
            for pattern in range(8)
        ]
        for corner in [{}, *corners]:
            changed = space.fields({**space.start, **corner})
            tuned = kart_definition(**{**fields, **changed})
            assert 2 * tuned.half_extents[2] >= WHEELBASE
            assert 2 * tuned.half_extents[0] >= (high[0] - low[0]) / 2 > 0.65
            box = zip(low, tuned.center_of_mass, high, strict=True)
            assert all(low <= at <= high for low, at, high in box)


def test_the_envelope_follows_the_models_placement(tmp_path):
    fields = {"model_scale": 2, "model_yaw": 1.5707963, "model_offset": [10, 0, 0]}

    envelope = model_envelope(open_mod(write_kart_mod(tmp_path)), kart_definition(**fields))

    assert envelope[:, 0] == pytest.approx((7.9, 12.1), abs=0.01)
    assert envelope[0, 2] == pytest.approx(-2 * 0.7015, abs=0.01)


def test_a_kart_that_already_drives_well_is_left_alone(cli, tmp_path):
    mod = write_kart_mod(tmp_path, brake_impulse=5)
    original = (mod / "vehicle.json").read_bytes()

    outcome = cli("tune", mod, "--write", "--incline", "30")

    assert (outcome.code, (mod / "vehicle.json").read_bytes()) == (0, original)
    assert "needs no tuning" in outcome.out


def test_an_api_2_car_is_tried_through_its_lua_fitted_to_its_model_and_rebuilt(cli, tmp_path):
    mod = tmp_path / "car"
    cli("new", mod, "--template", "car")
    sliver = definition_in(mod)
    sliver["half_extents"][0] = 0.25
    (mod / "vehicle.json").write_text(json.dumps(sliver), encoding="utf-8")

    outcome = cli("tune", mod, "--write", "--incline", "40", "--format", "json")

    (report,) = outcome.json["vehicles"]
    (change,) = report["changes"]
    assert (outcome.code, outcome.json["game"], change["field"]) == (0, "api2-main", "half_extents")
    assert change["after"][0] > 0.3
    assert f"{change['after'][0]:g}" in (mod / "main.lua").read_text(encoding="utf-8")


def test_a_two_wheeler_gets_an_explanation_and_no_search(cli, tmp_path):
    outcome = cli("tune", write_kart_mod(tmp_path, **TWO_WHEELER), "--write", "--format", "json")

    (report,) = outcome.json["vehicles"]
    assert outcome.code == 1
    assert "two-wheeler" in report["obstacle"]["message"]
    assert (report["candidates"], report["written"]) == (0, False)


def test_values_that_miss_a_goal_are_not_written(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("skatemod.importers.tuning.search._GENERATIONS", (0, 0, 0))
    mod = write_kart_mod(tmp_path)

    outcome = cli("tune", mod, "--write", "--incline", "85")

    assert (outcome.code, definition_in(mod)) == (1, REFERENCE_KART)
    assert "climb 85°" in outcome.out


def test_a_definition_edited_during_the_search_is_kept(tmp_path):
    package = open_mod(write_kart_mod(tmp_path))
    tunings = tune_mod(package, [20])
    write_kart_mod(tmp_path, mass=230)

    with pytest.raises(SkatemodError, match="changed while skatemod was working"):
        write_tunings(package, tunings)
    assert definition_in(tmp_path)["mass"] == 230


def test_what_cannot_be_tuned_gets_a_clear_error(cli, tmp_path):
    archive = shutil.make_archive(tmp_path / "kart", "zip", write_kart_mod(tmp_path / "kart"))
    cases = [
        ((archive, "--write"), 2, "which is a ZIP"),
        ((write_mod(tmp_path / "plain", api=1),), 2, "no vehicle definition"),
        ((tmp_path / "kart", "--incline", "90"), 2, "an incline cannot be 90"),
        ((write_kart_mod(tmp_path / "broken", mass=1),), 1, "mass"),
        ((write_kart_mod(tmp_path / "bare", model="gone.glb"),), 1, "gone.glb"),
    ]
    for arguments, code, text in cases:
        outcome = cli("tune", *arguments, "--format", "json")
        assert (outcome.code, outcome.json["ok"]) == (code, False)
        assert text in outcome.json["error"]


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ("sdk.settings.brakes", "the setting 'brakes', make 5 its default"),
        ("50", "change or remove"),
        ("""tonumber(sdk.read_text("vehicle.json"):match('"brake_impulse": (%d+)'))""", None),
    ],
)
def test_only_a_value_that_differs_from_the_file_is_an_override(tmp_path, value, advice):
    brakes = {"type": "number", "label": "Brakes", "description": "", "default": 90}
    settings = {"brakes": {**brakes, "min": 0, "max": 200, "step": 1}}
    files = kart_files(brake_impulse=5)
    mod = write_mod(tmp_path, SPAWN_AND_TUNE % value, api=1, files=files, settings=settings)

    overrides = played_overrides(open_mod(mod), "vehicle.json", ["brake_impulse", "tire_grip"])

    assert [advice in found.message for found in overrides] == ([True] if advice else [])


def test_a_mod_that_never_spawns_its_vehicle_is_judged_by_its_text(tmp_path):
    package = open_mod(
        write_kart_mod(tmp_path, (SPAWN_AND_TUNE % 90).replace("down and", "nil and"))
    )
    fields = ["brake_impulse", "tire_grip"]

    assert played_overrides(package, "vehicle.json", fields) is None
    assert [(o.field, o.line) for o in suspected_overrides(package, fields)] == [
        ("brake_impulse", 6)
    ]


@pytest.mark.parametrize(
    ("gap", "colon"), [("\r\n\t", " : "), ("\n    ", ": "), ("", ":")], ids=["crlf", "lf", "tight"]
)
def test_rewriting_keeps_every_other_byte(gap, colon):
    wheels = json.dumps(REFERENCE_KART["wheels"])

    def text(*members):
        lines = [f'{gap}"{name}"{colon}{value}' for name, value in members]
        return ("{" + ",".join(lines) + gap[:-1] + "}\n").encode()

    kept = [("model", '"voiture é.glb"'), ("wheels", wheels)]
    before = text(*kept, ("center_of_mass", "[ 0.0,-2e-1 , 0.10 ]"), ("tire_grip", "3.00"))
    fields = {"center_of_mass": (0, -0.3, 0.1), "tire_grip": 2.0, "half_extents": (1, 0.25, 1)}

    assert with_fields(before, fields) == text(
        *kept,
        ("center_of_mass", "[ 0.0,-0.3 , 0.10 ]"),
        ("tire_grip", "2"),
        ("half_extents", "[1, 0.25, 1]"),
    )
