import numpy as np
import pytest

from skatemod.base.errors import SkatemodError
from support.characters import PARENT, PLACE, Character, dance, directions, mixamo, turn

SHUFFLED = np.random.default_rng(3).permutation(len(PARENT))


def style(form, hips, parts, marks=("l", "r")):
    """Names in which `form` joins a side's mark and a part."""
    words = dict(
        zip(
            ["SHOULDER", "ARM", "FOREARM", "HAND", "UPLEG", "LEG", "FOOT", "TOEBASE"],
            parts,
            strict=True,
        )
    )

    def name(bone):
        for side, mark in zip(("LEFT", "RIGHT"), marks, strict=True):
            if bone.startswith(side):
                return form.format(side=mark, part=words[bone.removeprefix(side)])
        return hips if bone == "HIPS" else bone.lower()

    return name


UNREAL = ("clavicle", "upperarm", "lowerarm", "hand", "thigh", "calf", "foot", "ball")
RIGIFY = ("shoulder", "upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toe")
VRM = ("Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "ToeBase")
JOINTED = ("collar", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "foot")
BY_NAME = {
    "mixamo": mixamo,
    "mixamo-no-colon": lambda bone: mixamo(bone).replace(":", ""),
    "mixamo-numbered": lambda bone: f"{mixamo(bone)}_0{list(PARENT).index(bone)}",
    "unreal": style("{part}_{side}", "pelvis", UNREAL),
    "rigify": style("DEF-{part}.{side}", "DEF-hips", RIGIFY, "LR"),
    "vrm": style("J_Bip_{side}_{part}", "J_Bip_C_Hips", VRM, "LR"),
    "biped": style("Bip01 {side} {part}", "Bip01 Pelvis", UNREAL, "LR"),
}
BY_SHAPE = {
    "named-for-joints": style("{side}_{part}", "pelvis", JOINTED, ("left", "right")),
    "numbered": lambda bone: f"Bone.{SHUFFLED[list(PARENT).index(bone)]:03}",
}


@pytest.mark.parametrize("naming", [*BY_NAME, *BY_SHAPE])
def test_bones_are_found_by_name_or_else_by_shape(imported, naming):
    name = (BY_NAME | BY_SHAPE)[naming]

    imported(Character(name).animate())

    assert imported.result.bones == {bone: name(bone) for bone in PARENT}
    assert any("shape" in text for text in imported.result.warnings) == (naming in BY_SHAPE)


def test_with_no_side_in_the_names_the_toes_tell_left_from_right(imported):
    character = Character(BY_SHAPE["numbered"]).animate()
    character.file.json["nodes"][0]["rotation"] = [0, 1, 0, 0]

    imported(character)

    assert imported.result.bones["LEFTHAND"] == character.name("LEFTHAND")


def test_an_animal_on_all_fours_is_not_taken_for_a_person(imported):
    character = Character(BY_SHAPE["numbered"]).animate()
    character.file.json["nodes"][0]["rotation"] = list(turn("x", 80).as_quat())

    with pytest.raises(SkatemodError, match="no humanoid skeleton"):
        imported(character)


def test_a_bone_can_be_named_by_the_user(imported):
    character = Character(lambda bone: "skull" if bone == "HEAD" else mixamo(bone)).animate()

    imported(character, bone={"head": "skull"})

    assert imported.result.bones["HEAD"] == "skull"
    assert not any("shape" in text for text in imported.result.warnings)


def test_meshes_and_controls_that_share_a_bones_name_are_passed_over(imported):
    character = Character(lambda b: "claw" if b == "LEFTHAND" else BY_NAME["rigify"](b)).animate()
    character.file.node(name="Hand.L")
    character.file.node(character.nodes["LEFTUPLEG"], name="Leg.L")
    character.file.node(character.nodes[None], name="HEAD")

    imported(character)

    assert imported.result.bones == {bone: character.name(bone) for bone in PARENT}


def test_feet_may_be_ik_goals_outside_the_legs(imported):
    character = Character(parents={"LEFTFOOT": None, "RIGHTFOOT": None}).animate()

    clip = imported(character)

    assert directions(clip)[-1] == pytest.approx(directions(character.world(*dance(1))), abs=1e-3)


def test_legs_may_hang_beside_the_bone_called_hips(imported):
    names = {"HIPS": "Body", "SPINE": "Hips"}

    imported(Character(lambda bone: names.get(bone, mixamo(bone))).animate())

    assert imported.result.bones.items() >= names.items()


@pytest.mark.parametrize(
    ("build", "complaint"),
    [
        ({"parents": {"LEFTFOOT": None}}, r"Leftfoot` \(LEFTFOOT\) does not hang from"),
        ({"parents": {"RIGHTHAND": "HIPS"}}, r"Righthand` \(RIGHTHAND\) does not hang from"),
        (
            {"parents": {"LEFTUPLEG": None, "RIGHTUPLEG": None}},
            "does not hang from `mixamorig:Hips",
        ),
        ({"place": {"LEFTFOREARM": PLACE["LEFTARM"]}}, "Leftarm` has no length"),
    ],
    ids=["one-foot", "hand", "legs", "no-length"],
)
def test_a_body_that_falls_apart_is_refused(imported, build, complaint):
    with pytest.raises(SkatemodError, match=complaint):
        imported(Character(**build).animate())


def test_two_characters_are_not_mixed_up(imported):
    character = Character().animate()
    twin = character.file.node(name="mixamorig1:Hips")
    character.file.add(
        "skins", joints=[twin], inverseBindMatrices=character.file.accessor([np.eye(4)])
    )

    with pytest.raises(SkatemodError, match="HIPS could be any of"):
        imported(character)


def test_without_a_skin_the_saved_pose_is_rest_and_a_warning_says_so(imported):
    character = Character().animate()
    expected = directions(imported(character))
    del character.file.json["skins"], character.file.json["nodes"][-1]["skin"]

    assert directions(imported(character)) == pytest.approx(expected, abs=1e-3)
    assert any("has no skin" in text for text in imported.result.warnings)
