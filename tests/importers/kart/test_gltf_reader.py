import copy
import random

import DracoPy
import numpy as np
import pytest

from skatemod.base.errors import SkatemodError
from skatemod.base.gltf.limits import CorruptModel
from skatemod.base.gltf.placement import world_parts
from skatemod.base.gltf.scene import SceneNode
from skatemod.base.gltf.writer import write_glb
from skatemod.base.models.download import Download
from skatemod.base.models.load import read_scene
from skatemod.base.models.meshopt import Meshopt, decode_view
from support.gltf_files import GltfFile, image_bytes
from support.khronos import run_node, validator_errors
from support.vehicle_models import cylinder, model

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], float)
SQUARE = (CORNERS, [[0, 1, 2], [1, 3, 2]])


@pytest.fixture
def read(tmp_path):
    def parts(file):
        (tmp_path / "m.glb").write_bytes(file if isinstance(file, bytes) else file.glb())
        return [p.primitive for p in world_parts(read_scene(Download(tmp_path / "m.glb"), "m.glb"))]

    return parts


def first_primitive(file):
    return file.json["meshes"][0]["primitives"][0]


def test_quantised_and_interleaved_data(read):
    file = model(SQUARE)
    rows = np.hstack([CORNERS * -32768, np.zeros((4, 1)), CORNERS[:, :2] * 32767]).astype("<i2")
    shared = {
        "bufferView": file.view(rows.tobytes(), byteStride=12),
        "componentType": 5122,
        "count": 4,
    }
    first_primitive(file)["attributes"] = {
        "POSITION": file.add("accessors", type="VEC3", normalized=True, **shared),
        "TEXCOORD_0": file.add("accessors", type="VEC2", byteOffset=8, **shared),
    }

    (square,) = read(file)

    assert np.array_equal(square.positions, -CORNERS)
    assert np.array_equal(square.attributes["TEXCOORD_0"], CORNERS[:, :2] * 32767)


def test_a_parent_outside_the_scene_gives_way_to_one_in_it(read):
    file = model(SQUARE)
    file.add("nodes", children=[0], translation=[0, 0, 9])
    file.json["scenes"][0]["nodes"] = [file.add("nodes", children=[0], scale=[2, 2, 2])]

    (square,) = read(file)

    assert np.array_equal(square.positions, 2 * CORNERS)


def test_sparse_data_and_default_morph_weights(read):
    file = model(SQUARE)
    sparse = {
        "count": 1,
        "indices": {"bufferView": file.view(b"\3"), "componentType": 5121},
        "values": {"bufferView": file.view(np.float32([0, 0, 4]).tobytes())},
    }
    shift = file.add("accessors", componentType=5126, count=4, type="VEC3", sparse=sparse)
    first_primitive(file)["targets"] = [{"POSITION": shift}]
    file.json["meshes"][0]["weights"] = [0.5]

    assert read(file)[0].positions[:, 2].tolist() == [0, 0, 0, 2]


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])])
def test_strips_and_fans_keep_their_winding(read, mode, order):
    file = model((CORNERS, order))
    first_primitive(file)["mode"] = mode

    a, b, c = CORNERS[read(file)[0].triangles.T]

    assert np.cross(b - a, c - a).tolist() == [[0, 0, 1]] * 2


def test_a_skinned_mesh_takes_its_rest_pose_and_ignores_its_own_node(read):
    file = model(SQUARE)
    hip = file.node(translation=[0, 0, 5])
    knee = file.node(hip, translation=[0, 0, 3])
    bind = np.eye(4)
    bind[3, 2] = -1
    skin = file.add("skins", joints=[hip, knee], inverseBindMatrices=file.accessor([bind, bind]))
    file.json["nodes"][0] |= {"skin": skin, "scale": [9, 9, 9]}
    first_primitive(file)["attributes"] |= {
        "JOINTS_0": file.accessor([[0, 1, 0, 0]] * 4, "u1"),
        "WEIGHTS_0": file.accessor([[1, 0, 0, 0], [0, 1, 0, 0], [0.5, 0.5, 0, 0], [1, 0, 0, 0]]),
    }

    assert np.allclose(read(file)[0].positions, CORNERS + np.outer([4, 7, 5.5, 4], [0, 0, 1]))


def test_gpu_instances(read):
    file = model(SQUARE)
    instancing = {"attributes": {"TRANSLATION": file.accessor([[0, 0, 1], [0, 0, 2]])}}
    file.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": instancing}

    assert [square.positions[0, 2] for square in read(file)] == [1, 2]


def draco_file(data):
    file = model(SQUARE)
    packed = {"bufferView": file.view(data), "attributes": {"POSITION": 0}}
    first_primitive(file)["extensions"] = {"KHR_draco_mesh_compression": packed}
    return file


def test_draco(read):
    vertices, triangles = cylinder()

    (wheel,) = read(draco_file(DracoPy.encode(vertices, triangles, preserve_order=True)))

    assert np.allclose(wheel.positions[wheel.triangles], vertices[triangles], atol=1e-3)


def test_damaged_draco_data(read):
    with pytest.raises(SkatemodError, match=r"cannot read m\.glb.*Draco decoder"):
        read(draco_file(DracoPy.encode(*cylinder())[:40]))


MESHOPT_CASES = """
import(require("url").pathToFileURL(require.resolve("meshoptimizer"))).then(async library => {
  const {MeshoptEncoder: E, MeshoptDecoder: D} = library;
  await E.ready; await D.ready;
  const hex = bytes => Buffer.from(bytes).toString("hex"), cases = [];
  const add = (packed, count, stride, mode, filter = "NONE") => {
    const plain = new Uint8Array(count * stride);
    D.decodeGltfBuffer(plain, count, stride, packed, mode, filter);
    cases.push({packed: hex(packed), plain: hex(plain), count, stride, mode, filter});
  };
  const vertices = (bytes, n, stride, filter) => [0, 1].forEach(version => add(
    E.encodeVertexBufferLevel(bytes, n, stride, 3, version), n, stride, "ATTRIBUTES", filter));
  for (const [data, stride] of input.vertices) {
    const bytes = new Uint8Array(Buffer.from(data, "hex"));
    vertices(bytes, bytes.length / stride, stride);
  }
  const units = new Float32Array(input.units), count = units.length / 4;
  for (const [stride, bits] of [[4, 8], [8, 12]]) {
    vertices(E.encodeFilterOct(units, count, stride, bits), count, stride, "OCTAHEDRAL");
    vertices(E.encodeFilterColor(units.map(Math.abs), count, stride, bits), count, stride, "COLOR");
  }
  vertices(E.encodeFilterQuat(units, count, 8, 12), count, 8, "QUATERNION");
  vertices(E.encodeFilterExp(units, count, 16, 15), count, 16, "EXPONENTIAL");
  for (const list of input.indices) for (const Type of [Uint16Array, Uint32Array]) {
    const bytes = new Uint8Array(new Type(list).buffer), size = Type.BYTES_PER_ELEMENT;
    for (const mode of ["TRIANGLES", "INDICES"])
      add(E.encodeGltfBuffer(bytes, list.length, size, mode), list.length, size, mode);
  }
  answer(cases);
});
"""


@pytest.fixture(scope="module")
def meshopt_cases():
    numbers = np.random.default_rng(0)
    walk = numbers.integers(-1, 2, (700, 12)) * [0, 1, 1, 2, 5, 9, 30, 99, 300, 999, 1, 0]
    bits = numbers.integers(0, 200, (300, 2)) << [5, 13]
    arrays = [
        walk.cumsum(axis=0).astype("<u2"),
        np.sin(walk.cumsum(axis=0) / 999).astype("<f4"),
        bits.astype("<u4"),
        numbers.integers(0, 256, (17, 4)).astype("u1"),
    ]
    units = numbers.normal(size=(50, 4))
    tube = cylinder(sides=40)[1]
    in_order = np.argsort(np.argsort(np.unique(tube, return_index=True)[1]))[tube]
    indices = [tube, np.vstack([in_order, in_order]), numbers.integers(0, 9000, (99, 3))]
    given = {
        "vertices": [(array.tobytes().hex(), array[0].nbytes) for array in arrays],
        "units": (units / np.linalg.norm(units, axis=1, keepdims=True)).ravel().tolist(),
        "indices": [each.ravel().tolist() for each in indices],
    }
    return [
        (
            bytes.fromhex(c["packed"]),
            Meshopt(0, 0, c["stride"], c["count"], c["mode"], filter=c["filter"]),
            bytes.fromhex(c["plain"]),
        )
        for c in run_node(MESHOPT_CASES, given)
    ]


def test_meshopt_agrees_with_the_reference_decoder(meshopt_cases):
    assert len(meshopt_cases) == 32
    for packed, view, plain in meshopt_cases:
        ours = decode_view(packed, view)
        if view.filter in ("NONE", "EXPONENTIAL"):
            assert ours == plain, view
        else:
            ours, plain = (np.frombuffer(d, f"<i{view.byte_stride // 4}") for d in (ours, plain))
            assert np.abs(ours - plain).max() <= 1, view


def test_meshopt_data_that_is_cut_short_is_noticed(meshopt_cases):
    for packed, view, _ in meshopt_cases:
        with pytest.raises(CorruptModel):
            decode_view(packed[: len(packed) // 2], view)


def edited(*path, to):
    file = model(SQUARE)
    holder = file.json
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = to
    return file.glb()


def instanced_hugely():
    file = model((CORNERS, [[0, 1, 2]] * 10_000))
    for _ in range(500):
        file.node(mesh=0)
    return file.glb()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (model(SQUARE).glb()[:-9], "cut short"),
        (model((CORNERS, [[0, 1, 7]])).glb(), "uses vertex 7, but there are 4"),
        (edited("accessors", 0, "count", to=5), "accessor 0 runs past"),
        (
            edited("accessors", 0, to={"componentType": 5126, "type": "VEC3", "count": 2**32}),
            "over 1024 MiB",
        ),
        (edited("bufferViews", 0, "byteLength", to=999), "buffer view 0 runs past"),
        (edited("nodes", 0, "mesh", to=3), "mesh 3, but has 1"),
        (edited("nodes", 0, "children", to=[0]), "own ancestor"),
        (edited("nodes", 0, "scale", to="big"), r"nodes\[0\]\.scale"),
        (edited("asset", "version", to="1.0"), "glTF 1"),
        (instanced_hugely(), "more than 4,000,000 triangles"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"asset":\n oops', "line 2, column 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_corrupt_files_are_explained(read, data, message):
    with pytest.raises(SkatemodError, match=message):
        read(data)


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_fuzzed_files_give_an_error_or_a_valid_model(read, tmp_path):
    sound = GltfFile()
    paint = sound.texture(image_bytes(), sampler=sound.add("samplers", wrapS=33071))
    moved = {**paint, "texCoord": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}
    shine = {
        "KHR_materials_pbrSpecularGlossiness": {
            "diffuseTexture": moved,
            "specularGlossinessTexture": paint,
            "specularFactor": [1, 1, 1],
        }
    }
    sound.add(
        "materials",
        name="a",
        normalTexture=paint,
        alphaMode="MASK",
        doubleSided=True,
        extensions=shine,
    )
    mesh = sound.mesh(SQUARE, 0, NORMAL=CORNERS, TEXCOORD_0=CORNERS[:, :2], TANGENT=np.ones((4, 4)))
    sound.node(sound.node(rotation=[0, 0, 0, 1], scale=[1, 1, -1]), mesh=mesh)
    chance, written = random.Random(0), []
    for number in range(250):
        file = copy.deepcopy(sound)
        holder, key = chance.choice(list(places(file.json)))
        holder[key] = chance.choice(
            [None, -1, 0, 1, 2, 3, 1e300, 10**400, 0.5, "", "\ud800", [], {}, True]
        )
        file.binary[chance.randrange(len(file.binary))] = chance.choice([0x7F, 0xFF])
        try:
            primitives = read(file)
        except SkatemodError:
            continue
        if primitives:
            written.append(tmp_path / f"{number}.glb")
            written[-1].write_bytes(write_glb([SceneNode("", np.eye(4), primitives)], {}))

    assert len(written) > 50
    assert validator_errors(*written) == []
