import numpy as np
import pytest

from skatemod.base.errors import SkatemodError
from skatemod.importers.rider.choices import Anchor
from skatemod.importers.rider.run import import_rider
from support.characters import PARENT, Character, clip_of, places, turn

SKATER = Character(str, axes=2)


def stroll(seconds):
    return {}, (0, 0, seconds)


def nod(seconds):
    """From a head that is already bowed."""
    return {"HEAD": turn("x", 10 + 30 * seconds)}, (0, 0, 0)


def degrees_between(one, other):
    cosine = (np.einsum("...ij,...ij", one[..., :3, :3], other[..., :3, :3]) - 1) / 2
    return np.degrees(np.arccos(cosine.clip(-1, 1)))


@pytest.fixture
def seated(kart, tmp_path):
    import_rider(None, kart, slot="drive", reference=SKATER.save(tmp_path / "skater.glb"))
    return {bone: poses[0] for bone, poses in clip_of(kart).items()}


@pytest.mark.parametrize(
    ("markers", "edit"),
    [
        (None, {"start": 0.2, "end": "0.7"}),
        ({"sit": 0.2, "done": 0.7}, {"start": "sit", "end": "done"}),
        ([{"name": "sit", "time": 0.2}], {"start": "sit", "end": "up", "marker": {"up": 0.7}}),
    ],
    ids=["seconds", "markers", "listed-and-given"],
)
def test_trimming(imported, markers, edit):
    character = Character().animate(stroll, extras={"markers": markers})

    hips = places(imported(character, reference=SKATER, anchor=Anchor.NONE, **edit))["HIPS"]

    assert hips[:, 2] == pytest.approx(np.linspace(0.2, 0.7, 16), abs=1e-4)


def test_a_flag_among_the_markers_is_no_time(imported):
    character = Character().animate(stroll, extras={"markers": {"looped": False}})

    with pytest.raises(SkatemodError, match="no marker `looped`"):
        imported(character, reference=SKATER, start="looped")


@pytest.mark.parametrize(("slot", "first_z"), [("enter", -1), ("exit", 0), ("idle", -0.5)], ids=str)
def test_the_hips_meet_the_seat_when_the_slot_needs_it(imported, slot, first_z):
    hips = places(imported(Character().animate(stroll), slot, SKATER))["HIPS"]

    assert hips[0] == pytest.approx((0, 0, first_z), abs=1e-4)


def test_turning_to_the_left(imported):
    hips = places(imported(Character().animate(stroll), "exit", SKATER, turn=90))["HIPS"]

    assert hips[-1] == pytest.approx((1, 0, 0), abs=1e-4)


def test_a_loop_does_not_repeat_its_first_frame_and_a_jump_is_warned_of(imported):
    there_and_back = Character().animate(lambda t: stroll(min(t, 1 - t)))
    assert len(imported(there_and_back, "drive", SKATER)["HIPS"]) == 30
    assert imported.result.warnings == []

    assert len(imported(Character().animate(stroll), "drive", SKATER)["HIPS"]) == 31
    assert "jumps 1.00 m" in imported.result.warnings[0]


def test_blends_begin_and_end_in_the_clip_beneath(imported, seated):
    plain = imported(Character().animate(), reference=SKATER)

    blended = imported(Character().animate(), reference=SKATER, blend_in=0.2, blend_out=0.4)

    for bone in PARENT:
        assert blended[bone][[0, -1]] == pytest.approx(np.array([seated[bone]] * 2), abs=1e-4)
        assert blended[bone][6:19] == pytest.approx(plain[bone][6:19], abs=1e-4)
    assert blended["HIPS"][3, :3, 3] == pytest.approx(plain["HIPS"][3, :3, 3] / 2, abs=1e-4)


def test_a_mask_moves_only_its_branch(imported, seated):
    clip = imported(Character().animate(), reference=SKATER, mask=["leftarm"])

    moved = [bone for bone in PARENT if np.abs(clip[bone] - seated[bone]).max() > 1e-4]
    assert moved == ["LEFTARM", "LEFTFOREARM", "LEFTHAND"]


@pytest.mark.parametrize("weight", [1, 0.5])
def test_an_additive_layer_adds_its_change_from_its_first_frame(imported, seated, weight):
    clip = imported(Character().animate(nod), reference=SKATER, additive=True, weight=weight)

    bowed = degrees_between(clip["HEAD"][[0, 15, 30]], seated["HEAD"])
    assert bowed == pytest.approx(np.multiply((0, 15, 30), weight), abs=0.3)
    assert clip["LEFTFOOT"][-1] == pytest.approx(seated["LEFTFOOT"], abs=1e-4)


def test_a_layer_can_go_over_any_clip(imported):
    under = imported(Character().animate(stroll), "exit", SKATER)

    clip = imported(Character().animate(nod), "enter", SKATER, over="exit", mask=["HEAD"])

    assert clip["HIPS"] == pytest.approx(under["HIPS"], abs=1e-4)
    assert degrees_between(clip["HEAD"][-1], under["HEAD"][-1]) == pytest.approx(40, abs=0.1)


def test_a_take_is_chosen_by_name_then_by_slot_then_with_a_warning(imported):
    character = Character().animate(name="Wave").animate(name="Armature|Exit")

    def chosen(slot, **edit):
        imported(character, slot, **edit)
        return imported.result.take, any("--take" in text for text in imported.result.warnings)

    assert chosen("exit", take="wave") == ("Wave", False)
    assert chosen("exit") == ("Armature|Exit", False)
    assert chosen("enter") == ("Wave", True)


def test_clips_from_another_skeleton_are_pointed_out(imported, seated):
    imported(Character().animate())

    assert (
        "another skeleton, and will not blend well with the new: drive"
        in imported.result.warnings[-1]
    )


@pytest.mark.parametrize(
    ("motion", "times", "complaint"),
    [
        (nod, (0, 121), "3,631 frames"),
        (lambda t: stroll(30 * t), (0, 1), "would refuse the result"),
    ],
    ids=["too-long", "too-far"],
)
def test_a_clip_that_the_game_would_refuse_is_not_written(imported, kart, motion, times, complaint):
    with pytest.raises(SkatemodError, match=complaint):
        imported(Character().animate(motion, times))

    assert not (kart / "rider.json").exists()
