"""Two-bone IK, and the clips that are made with it alone."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skatemod.game.rider.bones import BONES
from skatemod.game.rider.skeleton import STAND_IN
from skatemod.importers.rider.choices import ClipEdit, Hold
from skatemod.importers.rider.posing import ARMS, LEGS, reach
from skatemod.importers.rider.run import import_rider
from support.characters import PARENT, Character, bone_vectors, clip_of, dance, places

SLOTS = ["drive", "steer_left", "steer_right", "enter", "exit"]
GRIP, PEDAL, MIRROR = (0.19, 0.22, 0.36), (0.17, -0.3, 0.6), np.array((-1, 1, 1))
UNIT = st.floats(-1, 1)


def lengths(joints):
    return np.linalg.norm(bone_vectors(joints, list(PARENT)[1:]), axis=-1)


def by_bone(poses):
    return dict(zip(BONES, np.moveaxis(poses, -3, 0), strict=True))


@given(st.sampled_from([*ARMS, *LEGS]), st.tuples(UNIT, UNIT, UNIT))
def test_a_limb_reaches_its_target_or_points_at_it_and_never_stretches(limb, offset):
    poses, root = STAND_IN.rest[None].copy(), STAND_IN.rest_at(limb.upper)
    distance = np.linalg.norm(offset)

    reach(STAND_IN, poses, limb, root + offset)

    assert lengths(by_bone(poses))[0] == pytest.approx(lengths(by_bone(STAND_IN.rest)), abs=1e-9)
    miss = np.linalg.norm(places(by_bone(poses))[limb.end][0] - root - offset)
    if distance > 0.04:  # nearer than this, the limb cannot fold
        assert miss == pytest.approx(max(distance - limb.length(STAND_IN), 0), abs=1e-4)


@pytest.mark.parametrize("skater", [None, Character(str, axes=5)], ids=["stand-in", "reference"])
def test_seated_clips_hold_the_controls_and_join_up(kart, tmp_path, skater):
    reference = skater and skater.save(tmp_path / "skater.glb")

    result = import_rider(None, kart, reference=reference, grips=GRIP, pedals=PEDAL)

    assert result.check.ok(True)
    assert len(result.warnings) == (skater is None)
    clips = {slot: clip_of(kart, slot) for slot in SLOTS}
    drive, left, right, enter, leave = (places(clip) for clip in clips.values())
    for bone, target in {"HAND": GRIP, "FOOT": PEDAL}.items():
        assert drive["LEFT" + bone][0] == pytest.approx(target, abs=1e-4)
        assert drive["RIGHT" + bone][0] == pytest.approx(target * MIRROR, abs=1e-4)
    assert drive["HIPS"][0] == pytest.approx((0, 0, 0), abs=1e-5)
    assert drive["LEFTLEG"][0, 1] > PEDAL[1] / 2 + 0.1, "knees bend upwards"
    assert drive["LEFTFOREARM"][0, 1] < (GRIP[1] + drive["LEFTARM"][0, 1]) / 2, "elbows hang"
    assert left["LEFTHAND"][0, 1] < GRIP[1] - 0.05 < GRIP[1] + 0.05 < left["RIGHTHAND"][0, 1]
    assert right["RIGHTHAND"] == pytest.approx(left["LEFTHAND"] * MIRROR, abs=1e-4)
    rest = lengths(skater.world({}) if skater else by_bone(STAND_IN.rest))
    for slot, clip in clips.items():
        assert np.abs(lengths(clip) - rest).max() < 1e-3, slot
    for bone in PARENT:
        assert enter[bone][-1] == pytest.approx(drive[bone][0], abs=1e-4)
        assert leave[bone][0] == pytest.approx(drive[bone][0], abs=1e-4)
        assert np.linalg.norm(np.diff(enter[bone], axis=0), axis=1).max() < 0.3


@pytest.mark.parametrize("side", [1, -1])
def test_getting_in_starts_upright_on_the_ground_at_the_exit(kart, cli, side):
    path = kart / "vehicle.json"
    vehicle = json.loads(path.read_text(encoding="utf-8")) | {"exit": [side * 1.6, 0, 0]}
    path.write_text(json.dumps(vehicle), encoding="utf-8")
    run = cli("sim", kart, "--press=F10@1", "--ticks=120", "--no-trials", "--format=json").json
    seat_y = run["mods"]["my-kart"]["vehicles"]["kart"]["position"][1] + vehicle["seat"][1]

    import_rider(None, kart)

    first = {bone: at[0] for bone, at in places(clip_of(kart, "enter")).items()}
    assert first["HIPS"][0] == pytest.approx(side * 1.6, abs=0.01)
    assert seat_y + first["LEFTTOEBASE"][1] == pytest.approx(0.03, abs=0.03)
    assert seat_y + first["HEAD"][1] == pytest.approx(1.58, abs=0.05)


def test_controls_out_of_reach_are_warned_of(kart):
    result = import_rider(None, kart, grips=(0.2, 0.3, 1.5), pedals=(0.1, 0, 1.2))

    assert ["--grips" in result.warnings[1], "--pedals" in result.warnings[2]] == [True, True]


@pytest.mark.parametrize(
    ("slot", "held"),
    [("idle", slice(None)), ("enter", slice(-1, None)), ("exit", slice(1))],
    ids=str,
)
def test_an_animation_keeps_hold_while_it_is_seated(kart, tmp_path, slot, held):
    source = Character().animate(lambda t: dance(t / 5)).save(tmp_path / "sway.glb")
    import_rider(source, kart, slot=slot)
    free = clip_of(kart, slot)

    edit = ClipEdit(ik=Hold.BOTH)
    import_rider(source, kart, slot=slot, edit=edit, grips=GRIP, pedals=PEDAL, force=True)

    clip = clip_of(kart, slot)
    for bone, target in {"LEFTHAND": GRIP, "RIGHTFOOT": PEDAL * MIRROR}.items():
        assert np.abs(places(clip)[bone][held] - target).max() < 1e-3
    assert lengths(clip) == pytest.approx(lengths(free), abs=1e-4)
    assert clip["HEAD"] == pytest.approx(free["HEAD"], abs=1e-4)
    assert (clip["LEFTHAND"][15] == pytest.approx(free["LEFTHAND"][15], abs=1e-4)) == (
        slot != "idle"
    )
