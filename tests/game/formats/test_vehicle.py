"""Each rule of a vehicle definition, at its limit and just past it, on every build."""

import json
import pickle

import numpy as np
import pytest
from jsonschema import Draft7Validator

from skatemod.game.builds import API1, API1_BIKES, API1_TYRES, BUILDS
from skatemod.game.errors import Refusal
from skatemod.game.formats.editor_schemas import json_schemas
from skatemod.game.formats.vehicle import field_range, parse_vehicle, read_vehicle
from skatemod.project.mod import open_mod
from support.mods import write_mod
from support.packages import (
    ABSENT,
    findings,
    glb,
    labels,
    on_load,
    rider,
    vehicle,
    verdict,
    write_kart,
)

RANGES = """
    model_scale 0.001 100; model_offset.0 -100 100; half_extents.1 0.05 10;
    collider_offset.2 -10 10; chassis_friction 0 2; center_of_mass.0 -10 10;
    inertia_half_extents.2 0.05 10; mass 10 10000; engine_force 0 100000; brake_impulse 0 10000;
    max_speed 1 100; steering_angle 0.01 1.2; suspension_length 0.01 2;
    suspension_stiffness 1 200; suspension_damping 0.1 30; tire_grip 0.1 20; seat.1 -10 10;
    exit.0 -10 10; camera_distance 2 30; camera_height 0.5 15; engine_audio.volume 0 1;
    engine_audio.idle_pitch 0.25 2; engine_audio.max_pitch 0.7 5; wheels.3.position.2 -10 10;
    wheels.0.radius 0.05 2; ground_stability 0 1; air_control 0 10;
    rider_safety.offset.1 -5 5; rider_safety.radius 0.1 1; rider_safety.half_height 0.05 1;
    rider_safety.crash_delta_v 1 50; rider_safety.hit_impulse 10 10000;
    rider_safety.inverted_up_y -1 0.5; rider_safety.inverted_seconds 0.05 3;
    rider_safety.eject_up_speed 0 10; bike.lean_max 0.05 1.4; bike.lean_rate 0 60;
    bike.counter_steer 0 2; bike.upright_gain 0 60; bike.steer_falloff 0 1;
    bike.cornering_scale 0.1 10; bike.lean_yaw 0 40; bike.preload_force 0 50000;
    bike.preload_release 0 20000; bike.air_yaw 0 20; bike.air_pitch_down 0 20;
    bike.air_pitch_up 0 20; bike.air_roll 0 20; bike.flip_rate 0 12; bike.whip_rate 0 12;
    bike.air_level 0 20; bike.wheelie_limit 0.1 1.4; bike.stoppie_limit 0.1 1.2;
    bike.clutch_boost 1 4; bike.landing_roll 0.1 3.2; bike.landing_pitch 0.1 3.2;
    bike.landing_yaw 0.1 3.2
"""
WHEEL = vehicle()["wheels"][2]
STEERED = {**WHEEL, "steering": True}


def codes(changes, build=API1_BIKES):
    document = read_vehicle(json.dumps(vehicle(changes)).encode(), build)
    return [problem.code for problem in document.problems]


@pytest.mark.parametrize("row", RANGES.split(";"), ids=lambda row: row.split()[0])
def test_a_range_includes_its_ends_and_not_the_next_float(row):
    field, *bounds = row.split()
    holder, _, last = field.rpartition(".")
    vector = {holder: [1, 1, 1]} if last.isdigit() else {}
    for bound, outward in zip(map(float, bounds), (-np.inf, np.inf), strict=True):
        beyond = float(np.nextafter(np.float32(bound), np.float32(outward)))
        assert codes({**vector, field: bound}) == []
        assert codes({**vector, field: beyond}) == ["out-of-range"]


@pytest.mark.parametrize(
    ("good", "bad", "code"),
    [
        ({"version": ABSENT}, {"version": 2}, "out-of-range"),
        ({"version": 1}, {"version": 1.0}, "wrong-type"),
        ({}, {"model": ABSENT}, "missing-field"),
        ({}, {"wheels": ABSENT}, "missing-field"),
        ({"model": "a" * 252 + ".glb"}, {"model": "a" * 253 + ".glb"}, "invalid-path"),
        *[
            ({"model": "a/b..c?.glb"}, {"model": path}, "invalid-path")
            for path in (
                *("", "a.GLB", "a.gltf", "../a.glb", "./a.glb", "/a.glb", "a//b.glb"),
                *("C:/a.glb", "a\\b.glb", "a#1.glb", "a\x85.glb"),
            )
        ],
        ({"animations.file": "a"}, {"animations.file": "a/./b"}, "invalid-path"),
        ({"collider_rounding": 0.19}, {"collider_rounding": 0.1901}, "collider-rounding-too-large"),
        ({"collider_rounding": 0}, {"collider_rounding": -1e-6}, "out-of-range"),
        ({"wheels": [WHEEL] * 2}, {"wheels": [WHEEL]}, "item-count"),
        ({"wheels": [WHEEL] * 8}, {"wheels": [WHEEL] * 9}, "item-count"),
        (
            {"wheels.2.driven": False},
            {"wheels.2.driven": False, "wheels.3.driven": False},
            "no-driven-wheel",
        ),
        *[
            ({"wheels.0.node": ABSENT}, {f"wheels.0.{field}": ABSENT}, "missing-field")
            for field in ("position", "radius", "steering", "driven")
        ],
        ({"wheels.0.node": "a" * 128}, {"wheels.0.node": "a" * 129}, "text-length"),
        ({"wheels.0.node": "a"}, {"wheels.0.node": ""}, "text-length"),
        ({"animations.drive": None}, {"animations.drive": "a"}, "slot-without-file"),
        ({"animations.tricks": []}, {"animations.tricks": ["a"]}, "slot-without-file"),
        *[
            ({"animations": {"file": "a", **good}}, {"animations": {"file": "a", **bad}}, code)
            for good, bad, code in [
                ({"enter": "a" * 128}, {"enter": "a" * 129}, "text-length"),
                ({"crouch": "a"}, {"crouch": ""}, "text-length"),
                ({"tricks": ["a"] * 32}, {"tricks": ["a"] * 33}, "item-count"),
            ]
        ],
        ({"parked_nodes": ["a"] * 16}, {"parked_nodes": ["a"] * 17}, "item-count"),
        (
            {"engine_audio.profile": "four_stroke_single"},
            {"engine_audio.profile": "v8"},
            "unknown-choice",
        ),
        *[
            (
                {"bike.enabled": True, "wheels": [STEERED, WHEEL]},
                {"bike.enabled": True, **bad},
                "bike-wheels",
            )
            for bad in ({}, {"wheels": [WHEEL, WHEEL]})
        ],
        *[
            ({}, {field: 1}, "unknown-field")
            for field in ("name", "wheels.0.width", "engine_audio.file", "animations.jump")
        ],
    ],
    ids=lambda value: str(value)[:40],
)
def test_field(good, bad, code):
    assert codes(good) == []
    assert codes(bad) == [code]


@pytest.mark.parametrize(
    ("changes", "oldest"),
    [
        ({}, "api1"),
        ({"rider_safety": {}}, "api1-safety"),
        ({"air_control": 1}, "api1-tyres"),
        ({"ground_stability": 1, "rider_safety": {}}, "api1-tyres"),
        ({"bike": {}}, "api1-bikes"),
        ({"engine_audio.profile": "generic"}, "api1-bikes"),
        ({"animations.stand": None}, "api1-bikes"),
        ({"parked_nodes": []}, "api1-bikes"),
    ],
)
def test_the_build_is_the_oldest_that_knows_the_fields(tmp_path, changes, oldest):
    mod = write_kart(tmp_path, changes)
    names = [name for name, build in BUILDS.items() if build.api == 1]

    assert open_mod(mod).build.name == oldest
    for name in names:
        too_old = names.index(name) < names.index(oldest)
        assert verdict(mod, name) == (["unknown-field"] if too_old else [])


def test_defaults_are_binary32_and_follow_the_build():
    data = json.dumps(vehicle()).encode()

    assert parse_vehicle(data, API1).half_extents == tuple(map(float, np.float32([0.7, 0.2, 1.1])))
    assert parse_vehicle(data, API1).tire_grip == 3
    assert parse_vehicle(data, API1_TYRES).tire_grip == float(np.float32(1.3))
    assert field_range("wheels.radius") == (0.05, 2)


def test_a_refusal_names_file_line_and_field_and_crosses_processes():
    with pytest.raises(Refusal) as raised:
        parse_vehicle(
            json.dumps(vehicle({"wheels.0.radius": 3}), indent=1).encode(), API1, "a.json"
        )

    text = pickle.loads(pickle.dumps(raised.value)).text
    assert text == "a.json:12:14: wheels[0].radius is 3, outside 0.05 to 2"


@pytest.mark.parametrize("name", ["cars/red.json", "red.vehicle", "red"])
def test_a_definition_is_found_under_any_name(tmp_path, name):
    files = {name: vehicle({"mass": 1}), "kart.glb": glb(), "scores.json": {"wheels": 4}}
    mod = write_mod(tmp_path, api=1, files=files)

    assert open_mod(mod).vehicle_definitions() == [name]
    assert [(found.file, found.code) for found in findings(mod)] == [(name, "out-of-range")]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (json.dumps(vehicle()).replace(":", " =", 1), "json-syntax"),
        ("vehicle = " + json.dumps(vehicle()), "json-syntax"),
        ('{"model": "kart.glb", "mass": 200}', "missing-field"),
    ],
    ids=["slip at the top", "text in front", "few fields"],
)
def test_a_broken_definition_is_found_under_another_name_too(tmp_path, text, code):
    files = {"red.json": text, "kart.glb": glb(), "prop.json": {"model": "kart.glb"}}
    mod = write_mod(tmp_path, api=1, files={**files, "notes.txt": f"An example: {text}"})

    assert code in verdict(mod)
    assert {found.file for found in findings(mod)} == {"red.json"}


def test_data_that_resembles_a_definition_does_not_fail_the_mod(tmp_path):
    prices = {"mass": 1, "max_speed": 2, "engine_force": 3, "wheels": 4}
    files = {"prices.json": prices, "template.json": vehicle({"model": ABSENT})}
    mod = write_mod(tmp_path, on_load('sdk.read_text("template.json")'), api=1, files=files)

    assert labels(mod) == ["missing-field?"]


def test_a_file_that_lua_spawns_is_a_definition_whatever_it_holds(tmp_path):
    lua = on_load('sdk.vehicle.spawn("kart", "odd.txt", {0, 1, 0}, 0)')

    assert labels(write_mod(tmp_path, lua, api=1)) == ["file-missing"]
    assert labels(write_mod(tmp_path, lua, api=1, files={"odd.txt": "{}"})) == ["missing-field"]


@pytest.mark.parametrize(
    ("good", "bad", "code"),
    [
        ({"half_extents": [1, 0.45, 1]}, {"half_extents": [1, 0.56, 1]}, "wheel-off-ground"),
        ({"half_extents": [1, 0.46, 1]}, {"half_extents": [1, 0.48, 1]}, "springs-too-weak"),
        ({"mass": 2446}, {"mass": 2447}, "springs-too-weak"),
        ({"suspension_stiffness": 9.9}, {"suspension_stiffness": 9.7}, "springs-too-weak"),
        (
            {"wheels.0.steering": False},
            {"wheels.0.steering": False, "wheels.1.steering": False},
            "no-steering-wheel",
        ),
        ({"exit": [1.01, 0, 0]}, {"exit": [0.99, 0, 0]}, "exit-inside-chassis"),
        ({"exit": [0, 0, -1.41]}, {"exit": [0, 3, 0]}, "exit-inside-chassis"),
        ({"center_of_mass": [0, 0, 0.6]}, {"center_of_mass": [0, 0, 0.61]}, "vehicle-unbalanced"),
        ({"center_of_mass": [-0.6, 0, 0]}, {"center_of_mass": [-0.61, 0, 0]}, "vehicle-unbalanced"),
    ],
)
def test_a_vehicle_that_loads_but_cannot_drive(tmp_path, good, bad, code):
    assert verdict(write_kart(tmp_path, good)) == []
    assert verdict(write_kart(tmp_path, bad)) == [f"{code}?"]


@pytest.mark.parametrize("build", BUILDS.values(), ids=BUILDS)
def test_editor_schemas_accept_and_refuse_what_the_reader_does(tmp_path, build):
    validators = {name: Draft7Validator(schema) for name, schema in json_schemas(build).items()}
    for validator in validators.values():
        Draft7Validator.check_schema(validator.schema)
    manifest = json.loads((write_mod(tmp_path, api=build.api) / "mod.json").read_bytes())
    mod = validators["mod.schema.json"]

    assert mod.is_valid(manifest)
    assert mod.is_valid({**manifest, "enabled_by_default": True}) == build.has("relaxed_formats")
    assert not any(mod.is_valid({**manifest, **bad}) for bad in ({"id": "A"}, {"$schema": ""}))
    if build.api == 1:
        assert validators["rider.schema.json"].is_valid(rider())
        assert not validators["rider.schema.json"].is_valid(rider(matrix=[1] * 15))
        for changes in ({}, {"mass": 9}, {"air_control": 1}, {"bike": {}}, {"model": ABSENT}):
            accepted = validators["vehicle.schema.json"].is_valid(vehicle(changes))
            assert accepted == (not codes(changes, build))
