"""Each rule of a clip file, at its limit and just past it."""

import json

import numpy as np
import pytest

from skatemod.game.builds import API1
from skatemod.game.formats.rider import load_animation, read_clips
from skatemod.game.formats.spawn import load_vehicle
from skatemod.game.rider.bones import BONES, MIXAMO_BONES, PARENTS
from skatemod.project.mod import open_mod
from support.mods import write_mod
from support.packages import (
    ABSENT,
    IDENTITY,
    findings,
    labels,
    notes,
    on_load,
    rider,
    verdict,
    write_kart,
)

ONE_BONE = ["HIPS"]
CLIP = {"fps": 1, "frames": [[IDENTITY]]}


def matrix(**items):
    return [items.get(f"m{n}", value) for n, value in enumerate(IDENTITY)]


def codes(document, bones=ONE_BONE, replacement=False):
    read = read_clips(json.dumps(document).encode(), "rider.json", bones, replacement)
    return [problem.code for problem in read.problems]


def kart_with(folder, document, slot="drive", files=()):
    animations = {"file": "rider.json", "drive": slot}
    return write_kart(folder, {"animations": animations}, {"rider.json": document, **dict(files)})


def test_the_skeleton():
    names = """TRAJECTORY HIPS SPINE SPINE1 SPINE2 SPINE3 NECK NECK1 HEAD RIGHTSHOULDER RIGHTARM
        RIGHTFOREARM RIGHTHAND LEFTSHOULDER LEFTARM LEFTFOREARM LEFTHAND RIGHTUPLEG RIGHTLEG
        RIGHTFOOT RIGHTTOEBASE LEFTUPLEG LEFTLEG LEFTFOOT LEFTTOEBASE SKATEBOARD_ROOT TRUCK_FRONT
        RIGHT_WHEELFRONT LEFT_WHEELFRONT TRUCK_BACK LEFT_WHEELBACK RIGHT_WHEELBACK
        RIGHTTOEBASE_REPARENTED LEFTTOEBASE_REPARENTED RIGHTHAND_REPARENTED LEFTHAND_REPARENTED"""

    assert list(BONES) == names.split()
    assert (PARENTS["LEFTSHOULDER"], PARENTS["LEFTFOOT"]) == ("SPINE3", "LEFTLEG")
    assert (len(MIXAMO_BONES), MIXAMO_BONES["spine2"]) == (22, "SPINE3")


@pytest.mark.parametrize(
    ("field", "good", "bad", "code"),
    [
        ("version", 1, 2, "out-of-range"),
        ("version", 1, ABSENT, "missing-field"),
        ("clips", {}, ABSENT, "missing-field"),
        ("clips", *({f"c{n}": CLIP for n in range(m)} for m in (32, 33)), "item-count"),
        ("clips.drive", CLIP, {**CLIP, "loop": True}, "unknown-field"),
        ("clips.drive.fps", 1, 0.9999, "out-of-range"),
        ("clips.drive.fps", 120, 120.001, "out-of-range"),
        ("clips.drive.fps", 29.97, ABSENT, "missing-field"),
        ("clips.drive.frames", [[IDENTITY]], [], "item-count"),
        ("clips.drive.frames", [[IDENTITY]] * 3600, [[IDENTITY]] * 3601, "item-count"),
        ("clips.drive.frames.1", [IDENTITY], [IDENTITY] * 2, "rider-frame-size"),
        ("clips.drive.frames.1", [IDENTITY], [], "rider-frame-size"),
        ("clips.drive.frames.1.0", IDENTITY, IDENTITY[:15], "wrong-type"),
        ("clips.drive.frames.1.0", IDENTITY, [*IDENTITY, 0], "wrong-type"),
        ("clips.drive.frames.1.0.5", 1.0, "1", "wrong-type"),
        ("clips.drive.frames.1.0.5", 1.0, True, "wrong-type"),
        ("clips.drive.frames.1.0.5", 1.0, float("nan"), "json-number"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_field(field, good, bad, code):
    assert codes(rider({field: good}, bones=ONE_BONE)) == []
    assert codes(rider({field: bad}, bones=ONE_BONE)) == [code]


@pytest.mark.parametrize(
    ("good", "bad", "code"),
    [
        (matrix(m1=0.3), matrix(m1=1e39), "rider-matrix"),
        (matrix(m0=-1, m5=-1), matrix(m0=-1), "rider-matrix"),
        (matrix(m4=0.9, m5=0.1), matrix(m4=1, m5=0), "rider-matrix"),
        (matrix(m0=0.9), matrix(m0=0.8999), "rider-matrix"),
        (matrix(m5=1.1), matrix(m5=1.1001), "rider-matrix"),
        (IDENTITY, matrix(m0=0, m5=0, m10=0), "rider-matrix"),
        (matrix(m12=20, m14=-20), matrix(m14=-600), "rider-matrix"),
        (matrix(m13=20), matrix(m13=20.001), "rider-centimetres"),
        (IDENTITY, matrix(m0=0.01, m5=0.01, m10=0.01), "rider-centimetres"),
        (matrix(m15=1.0009), matrix(m15=1.0011), "rider-matrix"),
        (matrix(m3=5e-4, m7=-4e-4, m12=1), matrix(m3=5e-4, m7=-6e-4, m12=1), "rider-matrix"),
        (matrix(m13=0.8), matrix(m7=0.8), "rider-row-major"),
    ],
)
def test_matrix(good, bad, code):
    assert codes(rider(matrix=good, bones=ONE_BONE)) == []
    assert codes(rider(matrix=bad, bones=ONE_BONE)) == [code]


@pytest.mark.parametrize(
    ("bones", "expected"),
    [
        (BONES, []),
        ((*BONES[:-2], BONES[-1], BONES[-2]), ["rider-bone-order"]),
        (BONES[1:], ["rider-bone-names"]),
        ((*BONES, "TAIL"), ["rider-bone-names"]),
        ([bone.lower() for bone in BONES], ["rider-bone-names"]),
        (["mixamorig:Hips", "mixamorig:Spine"], ["rider-mixamo-names"]),
        ([name.title() for name in MIXAMO_BONES], ["rider-mixamo-names"]),
    ],
)
def test_bones(tmp_path, bones, expected):
    assert verdict(kart_with(tmp_path, rider(bones=bones))) == expected


def test_a_project_can_give_its_own_bones(tmp_path):
    config = {"skatemod.toml": '[rider]\nbones = ["HIPS"]'}

    assert verdict(kart_with(tmp_path, rider(bones=ONE_BONE), files=config)) == []
    assert verdict(kart_with(tmp_path, rider(), files=config)) == ["rider-bone-names"]


def test_a_slot_must_name_a_clip_and_an_unused_file_is_read_too(tmp_path):
    assert verdict(kart_with(tmp_path, rider(), "Drive")) == ["clip-missing"]
    assert verdict(kart_with(tmp_path, rider(matrix=[0] * 16), None)) == ["rider-matrix"]


def test_one_bad_matrix_is_shown_where_it_stands(tmp_path):
    document = rider({"clips.drive.frames.1.8": matrix(m12=25)})
    text = json.dumps(document).replace("], [", "],\n[")

    [found] = findings(kart_with(tmp_path, text))

    assert (found.code, found.file, found.line, found.column) == (
        "rider-matrix",
        "rider.json",
        45,
        1,
    )
    assert "`HEAD` in frame 1 of `drive` is more than 20 m" in found.message


def test_clips_load_as_arrays(tmp_path):
    mod = open_mod(kart_with(tmp_path, rider({"clips.drive.frames.2.1.13": 0.1}, frames=3)))

    clip = load_vehicle(mod.files, "vehicle.json", API1).clips["drive"]

    assert (clip.frames.shape, clip.duration) == ((3, 36, 16), 0.1)
    assert clip.frames[2, 1, 13] == np.float32(0.1)


def test_replacement_clips_have_stock_names_and_no_reach_limit(tmp_path):
    def mod(clip):
        files = {"flip.json": rider(matrix=matrix(m12=25), clip=clip)}
        return write_mod(
            tmp_path, on_load('sdk.animation.replace("flip.json")'), api=1, files=files
        )

    assert labels(mod("360FLIP_D_LOW_A")) == []
    assert "not-checked" in notes(tmp_path)
    assert list(load_animation(open_mod(tmp_path).files, "flip.json")) == ["360FLIP_D_LOW_A"]
    assert labels(mod("KICKFLIP")) == ["clip-not-replaceable"]


@pytest.mark.parametrize(
    ("frame", "cure"),
    [
        ([[[1, 0, 0, 0]] * 4] * 36, "flatten each matrix"),
        ([IDENTITY[:12]] * 36, "in full"),
        (IDENTITY * 36, "its own list"),
    ],
    ids=["rows", "short", "flat"],
)
def test_a_shape_that_is_wrong_throughout_is_one_finding(tmp_path, frame, cure):
    mod = kart_with(tmp_path, rider({"clips.drive.frames": [frame] * 3}))

    [found] = findings(mod)

    assert verdict(mod) == ["wrong-type"]
    assert cure in found.help


def test_a_clip_file_that_nothing_names_is_noted_and_read(tmp_path):
    assert "clips-unused" not in notes(kart_with(tmp_path, rider()))
    assert "clips-unused" not in notes(write_kart(tmp_path, {"animations.file": "ridder.json"}))

    assert verdict(write_kart(tmp_path)) == []
    assert "clips-unused" in notes(tmp_path)
    assert verdict(write_kart(tmp_path, files={"rider.json": rider(bones=ONE_BONE)})) == [
        "rider-bone-names?"
    ]


def test_clips_whose_name_lua_computes_are_read_as_replacements(tmp_path):
    lua = on_load('sdk.animation.replace(math.random(2) .. ".json")')
    mod = write_mod(tmp_path, lua, api=1, files={"1.json": rider(clip="KICKFLIP")})

    assert labels(mod) == ["clip-not-replaceable?"]
    assert "clips-unused" not in notes(mod)
