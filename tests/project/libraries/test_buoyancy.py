import math

import pytest
from scipy.spatial.transform import Rotation

from support.libraries import play_sources, published

LEVEL = 20


def afloat(tmp_path, density=500, half=(0.5, 0.5, 0.5), surface=LEVEL, each_tick="", **given):
    body, setup = given.get("body", "linear_damping = 0"), given.get("setup", "")
    extents = "{ %g, %g, %g }" % half  # noqa: UP031
    lua = f"""
        local water = require("skatemod.buoyancy").water(function(x, z) return {surface} end)
        local tick, splashes = 0, {{}}
        sdk.physics.spawn("crate", {{
          shape = {{ type = "box", half_extents = {extents} }}, body_type = "dynamic",
          mass = {density * 8 * math.prod(half)}, position = {{ 0, {LEVEL + 2}, 0 }}, {body}
        }})
        local crate = water:float("crate", {{ half_extents = {extents} }})
        {setup}
        water.splash:connect(function(splash)
          table.insert(splashes, splash)
          sdk.net.publish("splashes", splashes)
        end)
        return {{ on_fixed_update = function(event)
          tick = tick + 1
          {each_tick}
          water:update(event.dt)
          sdk.net.publish("crate", {{ submerged = crate.submerged, floating = crate.floating }})
        end }}"""
    return play_sources(tmp_path, lua)


def crate_after(game, ticks):
    game.run(ticks)
    assert game.journal.errors == []
    return game.describe("demo")["bodies"]["crate"]


def lean_degrees(crate):
    """Of whichever face is most nearly on top."""
    up = Rotation.from_quat(crate["rotation"]).inv().apply([0, 1, 0])
    return math.degrees(math.acos(min(1, abs(up).max())))


@pytest.mark.parametrize("turn", [(0, 0, 0), (0.3, 0, 0.2), (0.77, 0, 0), (0.6, 1, 0.8), (3, 1, 0)])
def test_a_crate_of_half_the_density_floats_level_and_half_under_and_drifts(tmp_path, turn):
    rotation = ", ".join(map(str, Rotation.from_rotvec(turn).as_quat()))
    setup = f'sdk.physics.set_pose("crate", {{ 0, {LEVEL + 2}, 0 }}, {{ {rotation} }})'
    game = afloat(tmp_path, surface=f"{LEVEL}, 0.6, -0.8", setup=setup)

    crate = crate_after(game, 600)

    assert crate["position"][1] == pytest.approx(LEVEL, abs=0.005)
    assert published(game)["crate"]["submerged"] == pytest.approx(0.5, abs=0.005)
    assert lean_degrees(crate) < 0.5
    assert list(crate["linvel"]) == pytest.approx([0.6, 0, -0.8], abs=0.01)


@pytest.mark.parametrize("density", [100, 250, 900])
def test_the_draught_follows_the_density(tmp_path, density):
    crate = crate_after(afloat(tmp_path, density, half=(1, 0.25, 2)), 600)

    assert LEVEL - (crate["position"][1] - 0.25) == pytest.approx(0.5 * density / 1000, rel=0.02)


@pytest.mark.parametrize(("density", "half"), [(1, (0.5, 0.5, 0.5)), (20, (1, 0.01, 0.2))])
def test_a_very_light_body_comes_to_rest_on_the_surface(tmp_path, density, half):
    crate = crate_after(afloat(tmp_path, density, half), 480)

    assert 0 <= crate["position"][1] - LEVEL < half[1]
    assert math.hypot(*crate["linvel"], *crate["angvel"]) < 0.01


def test_a_dense_body_sinks_at_the_speed_that_drag_allows(tmp_path):
    crate = crate_after(afloat(tmp_path, density=2000), 240)

    assert crate["linvel"][1] == pytest.approx(-9.81 * 0.5 / 3, rel=0.05)


def test_a_raft_lies_along_a_sloping_surface(tmp_path):
    crate = crate_after(afloat(tmp_path, half=(1, 0.2, 1), surface=f"{LEVEL} + 0.1 * x"), 420)

    assert lean_degrees(crate) == pytest.approx(math.degrees(math.atan(0.1)), abs=0.5)


def test_a_centre_of_mass_to_one_side_makes_it_list_to_that_side(tmp_path):
    crate = crate_after(afloat(tmp_path, half=(1, 0.3, 1), body="center_of_mass={0.2,0,0}"), 420)

    assert Rotation.from_quat(crate["rotation"]).apply([1, 0, 0])[1] < -0.03


def test_a_body_that_is_moved_while_afloat_is_not_flung(tmp_path):
    far = f'sdk.physics.set_pose("crate", {{ 500, {LEVEL}, 0 }}, {{ 0, 0, 0, 1 }})'
    crate = crate_after(afloat(tmp_path, each_tick=f"if tick == 200 then {far} end"), 201)

    assert math.hypot(*crate["angvel"]) < 0.01


def test_water_slows_a_spin_and_air_does_not(tmp_path):
    spin = {"setup": 'sdk.physics.set_angvel("crate", {0,4,0})', "body": "angular_damping = 0"}

    assert crate_after(afloat(tmp_path / "wet", **spin), 120)["angvel"][1] < 0.2
    dry = crate_after(afloat(tmp_path / "dry", surface="nil", **spin), 60)
    assert dry["angvel"][1] == pytest.approx(4, abs=0.01)
    assert dry["position"][1] < LEVEL - 2


def test_a_splash_comes_once_with_its_place_and_speed(tmp_path):
    game = afloat(tmp_path)
    game.run(300)

    (splash,) = published(game)["splashes"]
    assert splash["key"] == "crate"
    assert splash["position"][1] == pytest.approx(LEVEL)
    assert splash["speed"] == pytest.approx(math.sqrt(2 * 9.81 * 1.5), rel=0.05)


def test_pushes_add_to_the_buoyancy(tmp_path):
    pushes = "crate:push({ 0, 0, 750 }) crate:push({ 0, 0, 750 })"
    crate = crate_after(afloat(tmp_path, each_tick=pushes), 420)

    assert crate["linvel"][2] == pytest.approx(1500 / 500 / 3, rel=0.05)
    assert crate["position"][1] == pytest.approx(LEVEL, abs=0.01)


def test_sinking_and_removing_leave_the_mod_running(tmp_path):
    game = afloat(
        tmp_path,
        each_tick="if tick == 200 then crate:sink() elseif tick == 260 then crate:remove() end",
    )
    assert crate_after(game, 250)["position"][1] < LEVEL - 2
    game.run(20)

    assert published(game)["crate"] == {"submerged": 0, "floating": False}
    assert game.describe("demo")["bodies"] == {}


def test_a_floater_ends_with_its_world(tmp_path):
    game = afloat(tmp_path)
    game.run(60)
    game.change_map("raised")
    game.run(2)

    assert published(game)["crate"]["floating"] is False


@pytest.mark.parametrize("surface", ["{ height = 20 }", "20, { 0, 0, 1 }", '"20"'])
def test_a_surface_that_gives_no_numbers_is_named_at_the_mods_line(tmp_path, surface):
    game = afloat(tmp_path, surface=surface)
    game.run(3)

    (error,) = game.journal.errors
    assert error.file == "src/main.lua"
    assert "the surface function must return numbers" in error.message
