"""What the game and its renderer make of a model."""

import struct

import pytest

from skatemod.game.builds import API1
from skatemod.game.errors import Refusal
from skatemod.game.formats.spawn import load_vehicle
from skatemod.project.mod import open_mod
from support.mods import write_mod
from support.packages import (
    ABSENT,
    container,
    findings,
    glb,
    image,
    labels,
    notes,
    on_load,
    verdict,
    write_kart,
)

GOOD = glb()
PRIMITIVE = "meshes.0.primitives.0"
QUARTER_TURN = 0.5**0.5
LIGHTS = {"extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "name": "lamp"}]}}}
LIT = {"KHR_lights_punctual": {"light": 0}}
CAMERAS = {"cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]}
LIGHT = "extensions.KHR_lights_punctual.lights.0"
MATERIAL = "materials.0.extensions.KHR_materials_"
TRANSFORM = "materials.0.emissiveTexture.extensions.KHR_texture_transform"
TILED = {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [8, 8]}}}
TWO_TEXTURES = {"textures": [{"source": 0}] * 2}


def kart(folder, model, changes=()):
    return write_kart(folder, changes, {"kart.glb": model})


def patched(offset, data):
    return GOOD[:offset] + data + GOOD[offset + len(data) :]


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (GOOD[:19], "not a GLB"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b'{"asset": {"version": "2.0"}}', "text .gltf"),
        (patched(4, b"\1"), "version 1"),
        (GOOD[:100], "cut short"),
        (GOOD[:-4], "its header says"),
        (patched(16, b"XSON"), "JSON chunk"),
        (GOOD.replace(b"BIN\0", b"BIM\0"), "second chunk"),
        (glb(padding=b"\0"), "zero bytes"),
        (container(b"\xef\xbb\xbf{}"), "BOM"),
        (container(b'{"a": NaN}'), "invalid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_container(tmp_path, model, cause):
    assert verdict(kart(tmp_path, model)) == ["model-container"]
    assert cause in findings(tmp_path)[0].message


def nested(depth):
    return [nested(depth - 1)] if depth else "[["


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"extras": nested(126)}, []),
        ({"extras": nested(127)}, ["json-too-deep"]),
        ({"buffers.0.uri": "kart.bin"}, ["model-not-embedded"]),
        ({"images.0.uri": "data:image/png;base64,AAAA"}, ["model-not-embedded"]),
        ({"images.0.uri": None}, ["model-not-embedded"]),
        ({"asset": ABSENT}, ["model-structure"]),
        ({"scenes.0.nodes": ABSENT}, ["model-structure"]),
        ({"nodes.1.mesh": 1}, ["model-structure"]),
        ({"nodes.1.mesh": -1}, ["model-structure"]),
        ({"nodes.1.children": [0]}, ["model-structure"]),
        ({"nodes.1.extensions": LIT}, ["model-structure"]),
        ({"accessors.1.bufferView": ABSENT}, ["model-structure"]),
        ({"textures.0.source": ABSENT}, ["model-structure"]),
        ({"materials.0.emissiveTexture.index": 1}, ["model-structure"]),
        ({f"{PRIMITIVE}.attributes": {}}, ["model-structure"]),
        ({f"{PRIMITIVE}.attributes.COLOR_1": 0}, []),
        ({"accessors.1.componentType": 5122}, ["model-vertex-type"]),
        ({"accessors.0.componentType": 5122}, ["model-vertex-type"]),
        (
            {"accessors.0.componentType": 5122, f"{PRIMITIVE}.attributes.NORMAL": 0},
            ["model-vertex-type?"],
        ),
        ({"accessors.0.min": ABSENT}, ["model-accessor-bounds"]),
        ({"accessors.0.max": [1, 1]}, ["model-accessor-bounds"]),
        ({"accessors.0.count": 4}, ["model-accessor-bounds"]),
        ({"bufferViews.2.byteLength": 9999}, ["model-accessor-bounds"]),
        ({"accessors.0.max": [0, 0.3, 0.3]}, ["model-accessor-bounds?"]),
        ({"accessors.0.count": 2}, ["model-accessor-bounds?"]),
        *[({f"{PRIMITIVE}.mode": mode}, []) for mode in (0, 1, 3, 4, 5)],
        *[({f"{PRIMITIVE}.mode": mode}, ["model-primitive-mode"]) for mode in (2, 6)],
        ({"scenes": []}, ["model-node-missing?", "model-scene"]),
        ({"scenes.0.nodes": []}, ["model-node-missing?", "model-scene?"]),
        ({"scenes": [{"nodes": [0]}] * 2, "scene": 1}, ["model-scene?"]),
        (CAMERAS, []),
        ({**CAMERAS, "nodes.0.camera": 0}, ["model-camera?"]),
        ({**LIGHTS, "nodes.0.extensions": LIT}, ["model-camera?"]),
        ({"extensionsRequired": ["KHR_materials_unlit", "KHR_materials_transmission"]}, []),
        ({"extensionsUsed": ["KHR_materials_volume", "KHR_materials_sheen"]}, []),
        ({"extensionsRequired": ["KHR_materials_volume"]}, ["model-extension-required"]),
        (
            {
                "extensionsRequired": ["KHR_draco_mesh_compression"],
                "accessors.0.bufferView": ABSENT,
            },
            ["model-extension-required"],
        ),
        ({"extensionsUsed": ["EXT_mesh_gpu_instancing"]}, ["model-extension-ignored?"]),
        ({"materials.0.emissiveTexture": {"index": 0, "texCoord": 1}}, []),
        ({"materials.0.emissiveTexture": {"index": 0, "texCoord": 2}}, ["model-texture-misdrawn?"]),
        ({"materials.0.occlusionTexture": TILED}, ["model-texture-misdrawn?"]),
        (
            {
                "materials.0.pbrMetallicRoughness.baseColorTexture": TILED,
                "materials.0.emissiveTexture": TILED,
            },
            [],
        ),
        ({"images.0.mimeType": ABSENT, **TWO_TEXTURES}, ["model-image"]),
        ({"images.0.mimeType": "image/webp"}, ["model-image"]),
        ({"images.0.mimeType": "image/jpeg"}, ["model-image"]),
        ({"images.0.mimeType": "image/webp", **TWO_TEXTURES}, ["model-image?"]),
        ({"bufferViews.2.byteLength": 50}, ["model-image"]),
        ({"nodes.1.name": "Wheel_FL"}, ["model-node-missing?"]),
        ({"nodes.0.name": "wheel_fl"}, ["wheel-node-matched-twice?"]),
        ({"meshes.0.name": "wheel_fl"}, []),
        ({"meshes.0.name": "wheel_fl", "materials.0.name": ABSENT}, ["wheel-node-matched-twice?"]),
        ({"nodes.1.translation.1": -0.29}, []),
        ({"nodes.1.translation.1": -0.3}, ["wheel-pivot-off-hub?"]),
        ({"accessors.0.max.2": 0.38}, []),
        ({"accessors.0.max.2": 0.4}, ["wheel-pivot-off-hub?"]),
        ({"nodes.1.scale": [2, 2, 2], "nodes.2.rotation": [0, 1, 0, 0]}, []),
        ({"nodes.0.scale": [1.03, 1.03, 1.03]}, ["wheel-pivot-transformed?"]),
        ({"nodes.1.rotation": [0, 0, QUARTER_TURN, QUARTER_TURN]}, ["wheel-pivot-transformed?"]),
        (
            {"nodes.0.matrix": [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1]},
            ["wheel-pivot-off-hub?", "wheel-pivot-transformed?"],
        ),
    ],
    ids=lambda value: str(value)[:60],
)
def test_model(tmp_path, changes, expected):
    assert verdict(kart(tmp_path, glb(changes))) == expected


def animation(interpolation):
    channel = {"sampler": 0, "target": {"node": 0, "path": "scale"}}
    sampler = {"input": 0, "output": 0, "interpolation": interpolation}
    return [{"channels": [channel], "samplers": [sampler]}]


@pytest.mark.parametrize(
    ("field", "good", "bad"),
    [
        ("asset.generator", "2", 2),
        ("buffers.0.byteLength", ABSENT, -1),
        (f"{PRIMITIVE}.attributes", {"POSITION": 0, "_ID": 0}, {"POSITION": 0, "ID": 0}),
        ("cameras", CAMERAS["cameras"], [{"type": "perspective"}]),
        ("cameras", [], [{"type": "perspective", "perspective": {"yfov": 1}}]),
        (LIGHT, {"type": "spot", "spot": {}}, {"type": "spot"}),
        ("animations", animation("STEP"), animation("CATMULLROMSPLINE")),
        ("materials.0.pbrMetallicRoughness", {}, None),
        (f"{MATERIAL}transmission.transmissionTexture.index", 0, 1),
        (f"{MATERIAL}volume.attenuationDistance", 1, None),
        (f"{MATERIAL}emissive_strength.emissiveStrength", 2, "2"),
        (f"{TRANSFORM}.scale", [1, 1], 2),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_the_gltf_library_insists_on(tmp_path, field, good, bad):
    assert verdict(kart(tmp_path, glb({**LIGHTS, field: good}))) == []
    assert verdict(kart(tmp_path, glb({**LIGHTS, field: bad}))) == ["model-structure"]


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ('"name": "a", "name": "a"', "nodes[0].name"),
        ('"extras": 1, "extr\\u0061s": 2', "nodes[0].extras"),
        ('"extras": {"name": 1, "name": 2}', None),
        ('"unknown": 1, "unknown": 2', None),
    ],
)
def test_a_field_given_twice_is_refused_but_no_other_key(tmp_path, fields, place):
    nodes = f'"scenes": [{{"nodes": [0]}}], "nodes": [{{{fields}}}]'
    kart(tmp_path, container(f'{{"asset": {{"version": "2.0"}}, {nodes}}}'.encode()))

    refusals = [found.message for found in findings(tmp_path) if found.severity == "error"]
    assert refusals == ([f"the model's JSON gives `{place}` twice"] if place else [])


def test_a_header_may_understate_the_length(tmp_path):
    assert verdict(kart(tmp_path, patched(8, struct.pack("<I", len(GOOD) - 12)))) == []


def test_bounds_are_tested_in_a_large_model_too(tmp_path):
    def model(last_x):
        data = bytes(12 * 30_000) + struct.pack("<3f", last_x, 0, 0)
        view = {"accessors.0.bufferView": 2, "accessors.0.count": 30_001}
        return glb({**view, "images": [], "textures": [], "materials": [{}]}, texture=data)

    assert verdict(kart(tmp_path, model(0.1))) == []
    assert verdict(kart(tmp_path, model(0.2))) == ["model-accessor-bounds?"]


def test_pivots_are_measured_after_scale_yaw_and_offset(tmp_path):
    hubs = [(-1.2, -1.2), (1.2, -1.2), (-1.2, 1.2), (1.2, 1.2)]
    model = glb({f"nodes.{n}.translation": [x, -2.5, z] for n, (x, z) in enumerate(hubs, 1)})
    placement = {"model_scale": 0.5, "model_yaw": 3.14159, "model_offset": [0, 1, 0]}

    assert verdict(kart(tmp_path, model, placement)) == []
    assert verdict(kart(tmp_path, model, {**placement, "model_yaw": 0})) == ["wheel-pivot-off-hub?"]
    assert "[-0.6, 0, -0.6]" in findings(tmp_path)[0].help


def test_names_that_a_wheel_can_use(tmp_path):
    unnamed = glb({"nodes.1.name": ABSENT})

    assert verdict(kart(tmp_path, unnamed, {"wheels.0.node": "GltfNode1"})) == []
    assert verdict(kart(tmp_path, GOOD, {"wheels.1.node": "wheel_fl"})) == [
        "wheel-node-matched-twice?"
    ]
    assert verdict(kart(tmp_path, GOOD, {"parked_nodes": ["stand"]})) == ["model-node-missing?"]


def test_jpeg_is_noted_only_for_the_first_build(tmp_path):
    mod = kart(tmp_path, glb({"images.0.mimeType": "image/jpeg"}, image("JPEG")))

    assert verdict(mod) == []
    assert "model-jpeg" in notes(mod)
    assert "model-jpeg" not in notes(mod, "api1-safety")


def test_the_spawn_fails_at_once_and_the_load_later(tmp_path):
    def load(changes):
        return load_vehicle(open_mod(kart(tmp_path, glb(changes))).files, "vehicle.json", API1)

    assert load({}).model_problem is None
    assert "triangle fan" in load({f"{PRIMITIVE}.mode": 6}).model_problem.text
    with pytest.raises(Refusal, match="uri"):
        load({"buffers.0.uri": "a.bin"})


def test_api2_goes_on_without_a_drawn_model_but_not_without_a_collider(tmp_path):
    def of(statement, model):
        return labels(write_mod(tmp_path, on_load(statement), files={"a.glb": model}))

    drawn = 'sdk.graphics.mesh("m", {path = "a.glb"})'
    solid = 'sdk.physics.spawn("b", {body_type = "static", shape = %s})'
    solid %= '{type = "%s", path = "a.glb", object = "%s"}'

    assert of(drawn, GOOD) == []
    assert of(drawn, b"junk") == ["model-container?"]
    assert of(solid % ("mesh", "body"), glb({"images.0.uri": "a.png"})) == []
    assert of(solid % ("mesh", "hull"), GOOD) == ["model-node-missing"]
    assert of(solid % ("mesh", "body"), b"junk") == ["model-container"]
    assert of(solid % ("mesh", "wheel_fl"), GOOD) == ["model-collider"]
    assert of(solid % ("model", "body"), GOOD) == []
    assert of(solid % ("model", "body"), glb({"buffers.0.uri": "a.bin"})) == ["model-collider"]


@pytest.mark.parametrize(
    ("uri", "expected"),
    [
        ("../Textures/colour%20map.png", []),
        ("data:image/png;base64,AAAA", []),
        ("Textures/colour%20map.png", ["model-not-embedded?"]),
    ],
)
def test_a_drawn_model_needs_the_files_that_it_names(tmp_path, uri, expected):
    files = {"kit/a.glb": glb({"images": [{"uri": uri}]}), "Textures/colour map.png": image()}
    lua = on_load('sdk.graphics.mesh("m", {path = "kit/a.glb"})')

    assert labels(write_mod(tmp_path, lua, files=files)) == expected


def test_a_collider_whose_scale_is_computed_is_still_tried(tmp_path):
    lua = on_load("""local size = math.random(2)
        local shape = {type = "model", path = "a.glb", options = {scale = {size, size, size}}}
        sdk.physics.spawn("b", {body_type = "static", shape = shape})""")
    lines = glb({f"{PRIMITIVE}.mode": 1})

    assert labels(write_mod(tmp_path, lua, files={"a.glb": GOOD})) == []
    assert labels(write_mod(tmp_path, lua, files={"a.glb": lines})) == ["model-collider?"]
