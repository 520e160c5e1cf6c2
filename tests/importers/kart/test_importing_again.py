"""Importing into a folder that holds the user's work."""

import json

import pytest

from skatemod.base.errors import SkatemodError
from support.gltf_files import image_bytes
from support.vehicle_models import (
    RADIUS,
    car,
)


def definition_of(mod):
    return json.loads((mod / "vehicle.json").read_bytes())


def edit_definition(mod, **fields):
    (mod / "vehicle.json").write_text(json.dumps(definition_of(mod) | fields), encoding="utf-8")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_same_input_gives_the_same_bytes(run, mod):
    run(car())
    before = snapshot(mod)

    run(car())

    assert snapshot(mod) == before


@pytest.mark.parametrize("force", [False, True])
def test_importing_again_keeps_lua_and_tuning(run, mod, force):
    run(car())
    lua = (mod / "main.lua").read_bytes() + b"-- mine\n"
    (mod / "main.lua").write_bytes(lua)
    all_driven = [wheel | {"driven": True} for wheel in definition_of(mod)["wheels"]]
    edit_definition(mod, engine_force=3000, max_speed=30, exit=[3, 0, 0], wheels=all_driven)

    result = run(car(), length=3, force=force)

    definition = definition_of(mod)
    assert (mod / "main.lua").read_bytes() == lua
    assert (definition["engine_force"], definition["max_speed"]) == (3000, 30)
    assert [(w["radius"], w["driven"]) for w in definition["wheels"]] == [(0.2838, True)] * 4
    assert (definition["exit"] == [3, 0, 0]) != force
    assert any("exit" in warning for warning in result.warnings) != force


def test_longer_springs_keep_the_pivots_in_place(run, mod):
    run(car())
    edit_definition(mod, suspension_length=0.4)

    run(car(6))

    assert definition_of(mod)["wheels"][0]["position"][1] == pytest.approx(RADIUS - 0.5 + 0.4)


def test_a_new_kart_mod_takes_a_model(cli, run, mod):
    cli("new", mod, "--template", "kart")
    edit_definition(mod, mass=350)

    result = run(car())

    assert (result.created, result.kept, result.ok) == (False, ("mass",), True)


@pytest.mark.parametrize("own", ["kart.glb", "preview.png", "wheels"])
def test_the_users_own_work_needs_force(run, mod, own):
    run(car())
    if own == "wheels":
        edit_definition(
            mod, wheels=[wheel | {"radius": 0.5} for wheel in definition_of(mod)["wheels"]]
        )
    elif own == "kart.glb":
        (mod / own).write_bytes((mod / own).read_bytes()[:-1] + b"\7")
    else:
        (mod / own).write_bytes(image_bytes())
    before = snapshot(mod)

    with pytest.raises(SkatemodError, match="--force"):
        run(car(6))
    assert snapshot(mod) == before
    assert run(car(6), force=True).ok
    assert len(definition_of(mod)["wheels"]) == 6


def test_files_in_a_folder_that_is_no_mod_need_force(run, mod):
    mod.mkdir()
    (mod / "readme.MD").write_bytes(b"mine")

    with pytest.raises(SkatemodError, match=r"readme\.MD.*--force"):
        run(car())
    assert list(snapshot(mod).values()) == [b"mine"]


def test_a_broken_definition_is_never_replaced(run, mod):
    run(car())
    (mod / "vehicle.json").write_bytes(b"{ half written")

    with pytest.raises(SkatemodError, match="mend it first"):
        run(car(), force=True)
    assert (mod / "vehicle.json").read_bytes() == b"{ half written"
