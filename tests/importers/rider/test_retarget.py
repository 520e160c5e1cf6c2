import json

import numpy as np
import pytest

from skatemod.game.rider.bones import BONES
from skatemod.game.rider.skeleton import STAND_IN
from skatemod.importers.rider.choices import Anchor
from skatemod.importers.rider.run import import_rider
from support.characters import (
    PARENT,
    PLACE,
    Character,
    bone_vectors,
    clip_of,
    dance,
    directions,
    fbx_text,
    mixamo,
    places,
    turn,
)

TIMES = np.linspace(0, 1, 31)


def true_poses(character):
    poses = [character.world(*dance(time)) for time in TIMES]
    return {bone: np.array([pose[bone] for pose in poses]) for bone in PARENT}


def still(seconds):
    return {}, (0, 0, 0)


@pytest.mark.parametrize(
    "build",
    [{"name": str}, {}, {"unit_m": 0.01, "root": turn("x", 90)}],
    ids=["native", "mixamo", "centimetres-z-up"],
)
def test_a_rig_retargeted_onto_itself_gives_its_own_poses(imported, build):
    character = Character(**build).animate()

    clip = imported(character, reference=character, anchor=Anchor.NONE)

    for bone, poses in true_poses(character).items():
        assert clip[bone] == pytest.approx(poses, abs=1e-4), bone
    assert imported.result.preview_only == (character.name is mixamo)


def test_a_bones_change_from_rest_is_kept_whatever_its_axes(imported):
    source, skater = Character(axes=1).animate(), Character(str, axes=2)

    clip = imported(source, reference=skater, anchor=Anchor.NONE)

    for bone, poses in true_poses(skater).items():
        assert clip[bone] == pytest.approx(poses, abs=1e-4), bone
    assert not imported.result.preview_only


def test_an_a_pose_rig_points_the_stand_ins_limbs_its_way_and_stretches_none(imported):
    character = Character().animate()

    clip = imported(character)

    assert directions(clip) == pytest.approx(directions(true_poses(character)), abs=1e-3)
    rest = bone_vectors(dict(zip(BONES, STAND_IN.rest, strict=True)))
    stretch = np.linalg.norm(bone_vectors(clip), axis=-1) - np.linalg.norm(rest, axis=-1)
    assert np.abs(stretch).max() < 1e-4
    assert "for preview" in imported.result.warnings[0]
    assert "bone axes" in imported.result.warnings[0]


def test_travel_is_scaled_by_the_length_of_the_legs(imported):
    giant = Character(place={bone: 2 * at for bone, at in PLACE.items()}).animate()

    hips = places(imported(giant, reference=Character(str), anchor=Anchor.START))["HIPS"]

    assert hips[[0, -1]] == pytest.approx(np.array([(0, 0, 0), dance(1)[1] / 2]), abs=1e-4)


def test_a_rig_that_faces_backwards_is_turned_to_the_front(imported):
    character = Character().animate()
    expected = directions(imported(character))
    character.file.json["nodes"][0]["rotation"] = [0, 1, 0, 0]

    assert directions(imported(character)) == pytest.approx(expected, abs=1e-3)


def test_rest_is_the_bind_pose_though_the_nodes_were_saved_in_another(imported):
    character = Character().animate()
    expected = imported(character)
    for bone, local in character.local(*dance(0.7)).items():
        character.file.json["nodes"][character.nodes[bone]] |= local

    clip = imported(character)

    for bone in PARENT:
        assert clip[bone] == pytest.approx(expected[bone], abs=1e-4), bone


def test_a_reference_need_not_have_a_hierarchy_or_stand_on_the_ground(kart, tmp_path):
    sunk = {bone: at - (0, 1, 0) for bone, at in PLACE.items()}
    import_rider(None, kart, reference=Character(str).save(tmp_path / "a.glb"))
    expected = clip_of(kart, "enter")
    odd = Character(str, parents=dict.fromkeys(PARENT), place=sunk).save(tmp_path / "b.glb")

    import_rider(None, kart, reference=odd, force=True)

    for bone in PARENT:
        assert clip_of(kart, "enter")[bone] == pytest.approx(expected[bone], abs=1e-4), bone


def test_matrices_are_columns_with_a_quarter_turn_on_the_right(imported, kart):
    character = Character(str, axes=0).animate(still)

    imported(character, reference=character)

    stored = json.loads((kart / "rider.json").read_text(encoding="utf-8"))
    assert (stored["version"], stored["bone_names"]) == (1, list(BONES))
    frame = stored["clips"]["enter"]["frames"][0]
    expected = [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0.62, 0.01, 1]
    assert frame[BONES.index("HEAD")] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("interpolation", "values", "expected"),
    [
        ("STEP", [0, 0.4, 1], lambda t: np.select([t < 0.49, t < 0.99], [0, 0.4], 1)),
        ("LINEAR", [0, 0.4, 1], lambda t: np.interp(t, [0, 0.5, 1], [0, 0.4, 1])),
        ("CUBICSPLINE", [9, 0, 0, 0.75, 0.125, 0.75, 3, 1, 9], lambda t: t**3),
    ],
    ids=["step", "linear", "cubic"],
)
def test_tracks_are_sampled_as_gltf_says(imported, interpolation, values, expected):
    character = Character(str).animate(still)
    character.track("HIPS", "translation", (0, 0.5, 1), np.outer(values, (0, 0, 1)), interpolation)

    hips = places(imported(character, reference=character, anchor=Anchor.NONE))["HIPS"]

    assert hips[:, 2] == pytest.approx(expected(TIMES), abs=1e-4)


def test_a_rotation_takes_the_short_way_at_a_steady_rate(imported):
    character = Character(str, axes=0).animate(still)
    character.track("HIPS", "rotation", (0, 1), [(0, 0, 0, 1), -turn("y", 120).as_quat()])

    forward = imported(character, reference=character)["HIPS"][:, :3, 2]

    assert np.degrees(np.arctan2(forward[:, 0], forward[:, 2])) == pytest.approx(
        120 * TIMES, abs=0.01
    )


def test_an_fbx_in_centimetres_onto_itself(kart, tmp_path):
    path = tmp_path / "wave.fbx"
    path.write_text(fbx_text("LEFTARM", 90), encoding="utf-8")

    result = import_rider(path, kart, slot="exit", reference=path)

    assert (result.take, len(result.bones), len(result.warnings)) == ("mixamo.com", 22, 2)
    poses = [Character().world({"LEFTARM": turn("z", 90 * t)}, (0, -1, 0)) for t in TIMES]
    expected = np.array([places(pose)["LEFTHAND"] for pose in poses])
    assert places(clip_of(kart, "exit"))["LEFTHAND"] == pytest.approx(expected, abs=1e-4)


def test_a_gltf_with_its_buffer_beside_it(kart, tmp_path):
    character = Character().animate()
    (tmp_path / "a b.bin").write_bytes(character.file.binary)
    (tmp_path / "a.gltf").write_text(character.file.text("a%20b.bin"), encoding="utf-8")

    import_rider(tmp_path / "a.gltf", kart, slot="enter")

    found = directions(clip_of(kart, "enter"))
    assert found == pytest.approx(directions(true_poses(character)), abs=1e-3)
