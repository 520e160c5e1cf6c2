import pytest

from skatemod.base.errors import SkatemodError
from skatemod.project.mod import open_mod
from skatemod.project.stand_ins import with_stand_ins
from support.karts import RIDER_SLOTS, kart_files
from support.lua_tests import assert_passes, mod_with_tests, outcomes
from support.mods import write_mod

USES_ASSETS = """return { on_load = function()
  sdk.audio.preload("sounds/horn.wav")
  local nodes = table.concat(sdk.assets.objects("car.glb").nodes, " ")
  sdk.log(sdk.read_text("help.txt") .. " " .. nodes)
  sdk.physics.spawn("car", { body_type = "dynamic", mass = 900, position = { 5, 2, 0 },
    shape = { type = "mesh", path = "car.glb", object = "hull" } })
end }"""
STAND_INS = """[stand_ins]
"car.glb" = "box 2x1.5x4: hull, wheel left"
"sounds/horn.wav" = "silence"
"skid.png" = "blank"
"help.txt" = "tests/help.txt"
"""


def test_absent_assets_get_their_stand_ins_everywhere(cli, tmp_path):
    body = """
        game:wait(2)
        assert.near(0.75, game:body("car").position[2], 0.03)
        assert.same({ "hello hull wheel left" }, game:log())"""
    files = {"skatemod.toml": STAND_INS, "tests/help.txt": "hello"}
    mod = mod_with_tests(tmp_path, {"rests": body}, USES_ASSETS, files)
    note = "sounds/horn.wav is absent: the stand-in 'silence' was used"

    assert note in assert_passes(mod).approximated
    for command in (["sim", mod, "--ticks", 5], ["explore", mod, "--runs", 1]):
        outcome = cli(*command, "--format", "json")
        assert outcome.code == 0
        assert note in outcome.json["approximated"]
    (mod / "skatemod.toml").unlink()
    assert not outcomes(mod)["rests"].ok


def test_a_kart_drives_without_its_model_and_rider(tmp_path):
    definition = kart_files(animations=RIDER_SLOTS)["vehicle.json"]
    config = f'[stand_ins]\n"{definition["model"]}" = "kart"\n"rider.json" = "rider"\n'
    lua = (
        'return { on_load = function() sdk.vehicle.spawn("k", "vehicle.json", { 0, 1, 3 }, 0) end }'
    )
    files = {"vehicle.json": definition, "skatemod.toml": config}
    body = 'game:run(5) assert.is_true(game:vehicle("k").ready)'

    assert_passes(mod_with_tests(tmp_path, {"spawns": body}, lua, files, api=1))


def test_the_real_file_wins(tmp_path):
    files = {"skatemod.toml": '[stand_ins]\n"a.wav" = "silence"', "a.wav": b"real"}

    mod, notes = with_stand_ins(open_mod(write_mod(tmp_path, files=files)))

    assert (mod.files.read("a.wav", 9), notes) == (b"real", [])


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('"a.wav" = "silense"', "did you mean `silence`"),
        ('"a.glb" = "box 0x1x1"', "a side of 0 m"),
        ('"a.glb" = "box 1,5x1x1"', "neither a kind nor a file"),
        ('"a.glb" = "kart"', "no valid vehicle definition"),
        ('"a.json" = "rider"', "no valid vehicle definition"),
        ('"../a.glb" = "box"', "not a path inside the mod"),
        ('"a.txt" = "../outside.txt"', "outside the mod"),
    ],
)
def test_an_unusable_stand_in_is_explained(tmp_path, line, problem):
    (tmp_path / "outside.txt").touch()
    mod = open_mod(write_mod(tmp_path / "mod", files={"skatemod.toml": f"[stand_ins]\n{line}"}))

    with pytest.raises(SkatemodError, match=problem):
        with_stand_ins(mod)
