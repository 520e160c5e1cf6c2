"""API 1's texts, cubes, trainer and animation overrides."""

import pytest

from skatemod.game.rider.bones import BONES
from support.mods import write_mod
from support.sim import logged, play, play_mods

CUBE = "{0, 0, 0}, {1, 1, 1}, {1, 0, 0}"


def load(folder, statements, **options):
    return play(folder, f"{statements}\nreturn {{}}", api=1, **options)


@pytest.mark.parametrize(("cubes", "running"), [(32, ["demo"]), (33, [])])
def test_texts_and_cubes_share_a_limit_of_64(tmp_path, cubes, running):
    game = load(
        tmp_path,
        f"""for i = 1, 32 do sdk.ui.text("t" .. i, "") end
        for i = 1, {cubes} do sdk.scene.cube("c" .. i, {CUBE}) end
        sdk.scene.remove("c1")""",
    )

    assert game.running == running
    assert [error.line for error in game.journal.errors] == ([] if running else [2])


def test_texts_and_cubes_share_their_keys(tmp_path):
    game = load(
        tmp_path,
        f"""sdk.ui.text("a", "x") sdk.scene.cube("a", {CUBE})
        sdk.ui.text("b", "") sdk.ui.text("c", "x") sdk.scene.remove("c") sdk.scene.remove("d")""",
    )

    state = game.describe("demo")
    assert (state["text"], list(state["cubes"])) == ({"b": ""}, ["a"])


def test_cubes_of_all_mods_share_128_records(tmp_path):
    lua = f"for i = 1, 43 do sdk.scene.cube('c' .. i, {CUBE}) end return {{}}"

    game = play_mods([write_mod(tmp_path / id, lua, api=1, id=id) for id in "abc"])

    assert game.running == ["a", "b"]


def test_each_trainer_call_replaces_the_whole_tuning_which_outlasts_the_map(tmp_path):
    game = load(tmp_path, "sdk.trainer.apply{pop = 2} sdk.trainer.apply{grip = 3}")
    game.change_map("raised")
    game.step()

    tuning = game.describe("demo")["trainer"]
    assert (tuning["pop"], tuning["grip"]) == (1, 3)


def clip_file(name):
    identity = [float(row == column) for row in range(4) for column in range(4)]
    clip = {"fps": 30, "frames": [[identity] * len(BONES)]}
    return {"clips.json": {"version": 1, "bone_names": list(BONES), "clips": {name: clip}}}


@pytest.mark.parametrize("call", ["trainer.apply({})", "animation.replace('clips.json')"])
def test_a_second_owner_is_refused_until_the_first_stops(tmp_path, call):
    lua, files = f"sdk.{call} return {{}}", clip_file("360FLIP_D_HIGH_G")
    game = play_mods([write_mod(tmp_path / id, lua, api=1, id=id, files=files) for id in "ab"])
    assert game.running == ["a"]

    game.disable("a")
    game.reload("b")

    assert game.running == ["b"]


def test_only_the_games_own_clips_can_be_replaced(tmp_path):
    game = load(tmp_path, "sdk.animation.replace('clips.json')", files=clip_file("MY_CLIP"))

    assert "MY_CLIP" in game.journal.errors[0].message


def test_animation_info_lists_the_bones_and_says_it_is_a_stand_in(tmp_path):
    game = load(tmp_path, "local b = sdk.animation.info().bone_names sdk.log(#b .. b[2])")

    assert logged(game) == ["36HIPS"]
    assert any("animation.info" in text for text in game.journal.approximated)


def test_a_teleport_runs_last(tmp_path):
    lua = """return { on_fixed_update = function()
      sdk.player.teleport({0, 0, 5}, 0, true) sdk.ui.text("a", "x") end }"""
    game, kinds = play(tmp_path, lua, api=1), []
    game.before_command.append(lambda command: kinds.append(command.kind))
    game.step()

    assert kinds == ["overlay", "teleport"]
