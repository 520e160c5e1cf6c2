import json
import random

import numpy as np
import pytest

from skatemod.base.errors import SkatemodError
from skatemod.importers.rider.run import import_rider
from support.characters import PARENT, Character, fbx_text
from support.mutation import mutate_glb

SEATED = ("drive", "steer_left", "steer_right", "enter", "exit")


@pytest.fixture
def dancer(tmp_path):
    return Character().animate().save(tmp_path / "dance.glb")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def refusal(cli, kart, *arguments):
    before = contents(kart)
    outcome = cli("import-rider", *arguments, kart, "--format", "json")
    assert (outcome.code, outcome.json["ok"]) == (2, False)
    assert contents(kart) == before
    return outcome.json["error"]


def test_seated_sets_the_slots_and_the_mod_still_passes_its_tests(cli, kart, monkeypatch):
    before = read(kart / "vehicle.json")
    monkeypatch.chdir(kart)

    outcome = cli("import-rider", "--seated")

    assert outcome.code == 0
    assert "for preview" in outcome.out
    animations = {"file": "rider.json"} | {slot: slot for slot in SEATED}
    assert read(kart / "vehicle.json") == before | {"animations": animations}
    assert (cli("check", "--strict").code, cli("test").code) == (0, 0)


def test_an_animation_joins_the_clips_that_are_there(cli, kart, dancer):
    cli("import-rider", "--seated", kart)
    before = read(kart / "rider.json")["clips"]

    outcome = cli(
        "import-rider", dancer, kart, "--clip=idle", "--name=jig", "--fps=10", "--format=json"
    )

    assert (outcome.code, outcome.json["ok"], outcome.json["preview_only"]) == (0, True, True)
    (clip,) = outcome.json["clips"]
    assert (clip["name"], clip["slot"], clip["frames"], clip["seconds"]) == ("jig", "idle", 11, 1.1)
    after = read(kart / "rider.json")["clips"]
    assert (after.pop("jig")["fps"], after) == (10, before)
    assert read(kart / "vehicle.json")["animations"]["idle"] == "jig"
    assert cli("check", kart, "--strict").code == 0


def test_a_clip_is_replaced_only_with_force(cli, kart, dancer):
    cli("import-rider", dancer, kart, "--clip", "enter")
    mine = read(kart / "rider.json")["clips"]["enter"]

    assert "already has a clip `enter`" in refusal(cli, kart, dancer, "--clip", "enter")
    assert "already plays" in refusal(cli, kart, dancer, "--clip", "enter", "--name", "other")
    assert cli("import-rider", "--seated", kart, "--format=json").json["kept"] == ["enter"]
    assert read(kart / "rider.json")["clips"]["enter"] == mine
    assert "nothing was written" in refusal(cli, kart, "--seated")
    assert cli("import-rider", "--seated", kart, "--force").code == 0
    assert read(kart / "rider.json")["clips"]["enter"] != mine


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--clip drvie", "no slot `drvie`"),
        ("--clip lean_left", "api1 has no slot"),
        ("--take walk", "no animation is called `walk`"),
        ("--start sit", "no marker `sit`"),
        ("--start 2", "outside `take`"),
        ("--start 0.8 --end 0.2", "before --start"),
        ("--blend-in 0.6 --blend-out 0.6", "longer than the clip"),
        ("--mask tail", "does not know the bone `tail`"),
        ("--over drive", "does nothing by itself"),
        ("--over nap --additive", "no clip `nap`"),
        ("--bone HEAD=skull", "no node is called `skull`"),
        ("--bone HEAD", "cannot read --bone"),
        ("--fps 0", "--fps cannot be 0"),
        ("--fps nan", "--fps cannot be nan"),
        ("--grips 1,2", "cannot read --grips"),
        ("--pedals 13,0,70", "m from the seat"),
        ("--vehicle bus.json", "no vehicle `bus.json`"),
        ("--reference nowhere.glb", "does not exist"),
        ("--seated", "takes no animation"),
    ],
)
def test_a_bad_flag_changes_nothing(cli, kart, dancer, flags, complaint):
    assert complaint in refusal(cli, kart, dancer, *flags.split())


def bind(file, change):
    rows = file.rows(file.json["skins"][0]["inverseBindMatrices"]).copy()
    file.json["skins"][0]["inverseBindMatrices"] = file.accessor(change(rows))


def skin(character):
    return character.file.json["skins"][0]


def node(character, bone):
    return character.file.json["nodes"][character.nodes[bone]]


DAMAGE = {
    "no animation in it": lambda c: c.file.json.pop("animations"),
    "has two parents": lambda c: node(c, "HEAD").update(children=[c.nodes["LEFTHAND"]]),
    "its own ancestor": lambda c: node(c, "HEAD").update(children=[c.nodes[None]]),
    "refers to node 99": lambda c: skin(c)["joints"].insert(0, 99),
    "lists a joint twice": lambda c: skin(c).update(joints=[1] * len(PARENT)),
    "more joints than bind matrices": lambda c: bind(c.file, lambda rows: rows[:5]),
    "cannot be inverted": lambda c: bind(c.file, lambda rows: rows * (np.arange(16) > 3)),
    "not a column-major": lambda c: bind(
        c.file, lambda rows: rows.reshape(-1, 4, 4).swapaxes(1, 2)
    ),
    "is mirrored": lambda c: node(c, "LEFTARM").update(scale=[-1, 1, 1]),
    "run backwards": lambda c: c.track("HIPS", "translation", (1, 0), np.zeros((2, 3))),
    "3 values for 2 key times": lambda c: c.track("HIPS", "translation", (0, 1), np.eye(3)),
    "not a number": lambda c: c.track("HIPS", "translation", (0,), [(np.nan, 0, 0)]),
    "all zeros": lambda c: c.track("HEAD", "rotation", (0,), [(0, 0, 0, 0)]),
}


@pytest.mark.parametrize("complaint", DAMAGE)
def test_a_damaged_rig_changes_nothing(cli, kart, tmp_path, complaint):
    character = Character().animate()
    DAMAGE[complaint](character)

    error = refusal(cli, kart, character.save(tmp_path / "bad.glb"))

    assert "bad.glb" in error
    assert complaint in error


@pytest.mark.parametrize(
    ("name", "data", "complaint"),
    [
        ("cut.glb", Character().animate().file.glb()[:-500], "cut short"),
        ("cut.fbx", fbx_text("HEAD", 9).encode()[:3000], "the FBX decoder"),
        ("empty.gltf", b"", "JSON is broken"),
        ("walk.bvh", b"HIERARCHY", "is not a GLB, glTF or FBX"),
    ],
    ids=["glb", "fbx", "gltf", "bvh"],
)
def test_an_unreadable_file_changes_nothing(cli, kart, tmp_path, name, data, complaint):
    (tmp_path / name).write_bytes(data)

    assert complaint in refusal(cli, kart, tmp_path / name)


def test_a_model_with_no_skeleton_is_refused(cli, kart):
    assert "no humanoid skeleton" in refusal(cli, kart, kart / "kart.glb")
    error = refusal(cli, kart, "--seated", "--reference", kart / "kart.glb")
    assert error.startswith("--reference: kart.glb: no humanoid skeleton")


def test_a_broken_clip_file_is_left_for_its_author(cli, kart):
    (kart / "rider.json").write_text('{"version": 1, "clips": {', encoding="utf-8")

    assert "cannot add to rider.json" in refusal(cli, kart, "--seated", "--force")


def test_random_damage_is_imported_soundly_or_refused_clearly(kart, tmp_path):
    whole, seeded, refused = Character().animate().file.glb(), random.Random(1), 0
    for _ in range(60):
        (tmp_path / "a.glb").write_bytes(mutate_glb(whole, seeded))
        try:
            assert import_rider(tmp_path / "a.glb", kart, fps=2, force=True).check.ok()
        except SkatemodError:
            refused += 1

    assert 10 < refused < 60
