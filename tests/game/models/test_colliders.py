import base64
import json
import random
import struct

import numpy as np
import pytest
import trimesh
from pytest import approx

from skatemod.base.geometry.shapes import shape_bounds
from skatemod.base.gltf.document import triangle_list
from skatemod.base.gltf.schema import FAN, STRIP
from skatemod.game.errors import Refusal
from skatemod.game.models.colliders import mesh_hull, model_triangles
from skatemod.game.models.geometry import PackagedModel
from skatemod.game.package.files import PackageFiles
from support.dynamics import shown, stage

TETRA = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
FACES = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]
NESTED = [
    {"name": "parent", "translation": [10, 0, 0], "scale": [1, 3, 1], "children": [1]},
    {"name": "part", "translation": [2, 0, 0], "scale": [1, 1, 2], "mesh": 0},
]


def glb(points=TETRA, faces=FACES, nodes=NESTED, primitive=None, edit=None):
    points, faces = np.array(points, "<f4"), np.array(faces, "<u4").ravel()
    binary = points.tobytes() + faces.tobytes()
    limits = {"min": [0, 0, 0], "max": [1, 1, 1]}
    primitive = {"attributes": {"POSITION": 0}, "indices": 1, **(primitive or {})}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": [{"name": "shape", "primitives": [primitive]}],
        "buffers": [{"byteLength": len(binary)}],
        "bufferViews": [
            {"buffer": 0, "byteLength": points.nbytes},
            {"buffer": 0, "byteOffset": points.nbytes, "byteLength": faces.nbytes},
        ],
        "accessors": [
            {
                "bufferView": 0,
                "componentType": 5126,
                "count": len(points),
                "type": "VEC3",
                **limits,
            },
            {"bufferView": 1, "componentType": 5125, "count": len(faces), "type": "SCALAR"},
        ],
    }
    if edit:
        edit(document, binary)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def scene(data=None, **more):
    return PackagedModel(PackageFiles({}).with_overlay({"m.glb": data or glb(), **more}), "m.glb")


def volume(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.triangles).volume


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("part", (0, 0, 0), (1, 1, 2)),
        ("parent", (2, 0, 0), (3, 3, 2)),
        ("shape", (0, 0, 0), (1, 1, 1)),
    ],
)
def test_a_hull_drops_its_nodes_translation_and_ancestors(name, low, high):
    assert shape_bounds(mesh_hull(scene(), name)) == (low, high)


@pytest.mark.parametrize("name", ["", "parent", "part", "shape"])
def test_a_model_keeps_every_transform(name):
    mesh = model_triangles(scene(), name, (1, 1, 1))
    assert shape_bounds(mesh) == ((12, 0, 0), (13, 3, 2))
    assert volume(mesh) == approx(1)


def test_a_mirrored_model_still_faces_outwards():
    mesh = model_triangles(scene(), "", (-2, 1, 1))
    assert shape_bounds(mesh) == ((-26, 0, 0), (-24, 3, 2))
    assert volume(mesh) == approx(2)


def test_rotations_and_matrices_agree():
    turned = {"mesh": 0, "rotation": [0, 0.5**0.5, 0, 0.5**0.5], "translation": [5, 0, 0]}
    matrix = {"mesh": 0, "matrix": [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 5, 0, 0, 1]}
    for node in (turned, matrix):
        low, high = shape_bounds(model_triangles(scene(glb(nodes=[node])), "", (1, 1, 1)))
        assert (*low, *high) == approx((5, 0, -1, 6, 1, 0), abs=1e-6)


def test_equal_vertices_weld_and_flat_triangles_go():
    loose = [TETRA[index] for index in FACES] + [(0, 0, 0), (1, 0, 0), (2, 0, 0)]
    mesh = model_triangles(scene(glb(loose, range(15))), "", (1, 1, 1))
    assert (len(mesh.vertices), len(mesh.triangles)) == (4, 4)


def test_a_dense_hull_is_thinned_but_keeps_its_extremes():
    points = np.random.default_rng(1).normal(size=(1000, 3)).astype("f4")
    hull = mesh_hull(scene(glb(points)), "shape")
    assert 250 <= len(hull.points) <= 256
    assert np.array(shape_bounds(hull)) == approx(np.array([points.min(0), points.max(0)]))


@pytest.mark.parametrize(("index", "seen"), [(1023, True), (1027, False), (1028, True)])
def test_a_hull_reads_only_every_fourth_of_the_later_vertices(index, seen):
    points = np.random.default_rng(1).random((1100, 3))
    points[index, 1] = 9
    assert (shape_bounds(mesh_hull(scene(glb(points)), "shape"))[1][1] == 9) is seen


def test_strips_and_fans():
    assert triangle_list(np.arange(5), STRIP).tolist() == [[0, 1, 2], [2, 1, 3], [2, 3, 4]]
    assert triangle_list(np.arange(5), FAN).tolist() == [[0, 1, 2], [0, 2, 3], [0, 3, 4]]
    assert [len(triangle_list(np.arange(n), mode)) for n in (0, 2) for mode in (STRIP, FAN)] == [
        0
    ] * 4


def test_a_sparse_accessor_replaces_points():
    def third_becomes_second(document, binary):
        where = {"bufferView": 1, "byteOffset": 4, "componentType": 5125}
        values = {"bufferView": 0, "byteOffset": 12}
        document["accessors"][0]["sparse"] = {"count": 1, "indices": where, "values": values}

    assert scene(glb(edit=third_becomes_second)).values(0)[2].tolist() == [1, 0, 0]


@pytest.mark.parametrize("inline", [True, False])
def test_only_a_hull_may_come_from_a_buffer_with_a_uri(inline):
    files = {}

    def move_out(document, binary):
        files["a b.bin"] = binary
        data = "data:application/octet-stream;base64," + base64.b64encode(binary).decode()
        document["buffers"][0]["uri"] = data if inline else "a%20b.bin"

    model = scene(glb(edit=move_out), **files)
    assert set(mesh_hull(model, "shape").points) == set(TETRA)
    with pytest.raises(Refusal, match="must embed"):
        model_triangles(model, "", (1, 1, 1))


def chain(depth):
    return [*({"children": [n + 1]} for n in range(depth)), {"mesh": 0}]


def test_a_model_at_its_limits():
    points = np.resize(np.array(TETRA) * 1000, (65536, 3))
    assert len(model_triangles(scene(glb(points, nodes=chain(128))), "", (1, 1, 1)).triangles) == 4


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"points": np.resize(TETRA, (65537, 3))}, "exceeds 65536 source vertices"),
        ({"faces": FACES * 32768 + FACES[:3]}, "indices are invalid or oversized"),
        ({"points": np.array(TETRA) * 1001}, "outside finite geometry bounds"),
        ({"nodes": chain(129)}, "too deep/large"),
        ({"nodes": [{"mesh": 0}] * 4097}, "too many scene nodes"),
        ({"nodes": [{"mesh": 0, "scale": [1e300, 1, 1]}]}, "non-finite scene transform"),
        ({"nodes": [{}]}, "no solid triangle geometry selected by '' in Scene0"),
        ({"points": [*TETRA[:3], (1, 1, 0)]}, "nonzero 3D extent"),
        ({"faces": [0, 1, 4]}, "indices are invalid"),
        ({"faces": [0, 1, 2, 3]}, "not divisible by three"),
        ({"primitive": {"mode": 1}}, "non-triangle primitive"),
        ({"primitive": {"targets": [{"POSITION": 0}]}}, "morph targets"),
        ({"primitive": {"indices": 0}}, "not a list of indices"),
        ({"edit": lambda d, _: d.update(scenes=[])}, "no Scene0"),
        (
            {
                "nodes": [{"mesh": 0, "skin": 0}],
                "edit": lambda d, _: d.update(skins=[{"joints": [0]}]),
            },
            "not a skin",
        ),
    ],
)
def test_models_that_the_game_refuses(fields, text):
    with pytest.raises(Refusal, match=text):
        model_triangles(scene(glb(**fields)), "", (1, 1, 1))


def test_a_damaged_model_is_read_or_refused():
    pick, refused = random.Random(5), 0
    for _ in range(300):
        data = bytearray(glb())
        digits = [at for at, byte in enumerate(data) if chr(byte) in "0123456789"]
        data[pick.choice(digits)] = pick.choice(b"0123456789")
        data[-pick.randrange(1, 96)] = pick.choice([0, 1, 0x7F, 0xFF])
        try:
            assert len(mesh_hull(scene(bytes(data)), "parent").points) >= 4
            assert np.isfinite(model_triangles(scene(bytes(data)), "", (1, 1, 1)).vertices).all()
        except Refusal:
            refused += 1
    assert 0 < refused < 300


def receipt_of(folder, shape, data):
    spawn = (
        f"{{kind = 'physics_spawn', key = 'b', body = {{body_type = 'static', shape = {shape}}}}}"
    )
    game = stage(folder, f"sdk.commands.request('r', {spawn})", files={"m.glb": data})
    return game.journal.receipts[0].error


@pytest.mark.parametrize(
    ("kind", "path", "name", "data", "start"),
    [
        ("mesh", "m.glb", "prat", glb(), "GLB object 'prat' not found"),
        (
            "model",
            "m.glb",
            "prat",
            glb(),
            "no solid triangle geometry selected by 'prat' in Scene0",
        ),
        ("mesh", "m.glb", "part", glb([(0, 0, 0)] * 4), "GLB object 'part' needs ≥4 unique verts"),
        ("mesh", "../m.glb", "part", glb(), "invalid collider GLB path"),
        ("model", "m.GLB", "", glb(), "invalid model GLB path"),
        ("model", "other.glb", "", glb(), "No such file"),
        ("mesh", "m.glb", "part", b"nonsense", "GLB load m.glb: "),
        ("model", "m.glb", "", b"nonsense", "render GLB: "),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_bad_model_is_a_failed_receipt(tmp_path, kind, path, name, data, start):
    shape = f"{{type = '{kind}', path = '{path}', object = '{name}'}}"
    assert receipt_of(tmp_path, shape, data).startswith(start)


@pytest.mark.parametrize(
    ("shape", "through"),
    [
        ("type = 'mesh'", False),
        ("type = 'model'", True),
        ("type = 'model', options = {max_hulls = 1}", False),
    ],
)
def test_only_a_model_of_several_parts_keeps_its_hole(tmp_path, shape, through):
    ring = trimesh.creation.torus(1, 0.25, major_sections=12, minor_sections=6)
    load = f"""local shape = {{{shape}, path = 'm.glb', object = 'shape'}}
      spawn('ring', {{0, 1, 0}}, {{shape = shape, body_type = 'static'}})"""
    each = (
        "if tick == 2 then for x = 0, 1 do show(P.raycast({x, 5, 0}, {0, -1, 0}).point[2]) end end"
    )
    data = glb(ring.vertices[:, [1, 2, 0]], ring.faces, nodes=[{"mesh": 0}])
    game = stage(tmp_path, load, each, 2, files={"m.glb": data})
    assert shown(game) == approx([0 if through else 1.217, 1.217], abs=0.005)
    assert any("convex parts" in text for text in game.journal.approximated) is ("model" in shape)


def test_a_mesh_can_be_added_to_a_body(tmp_path):
    load = """spawn('b', {0, 5, 0}, {body_type = 'static'})
      P.add_collider('b', {shape = {type = 'mesh', path = 'm.glb', object = 'part'},
        position = {3, 0, 0}})"""
    each = "if tick == 2 then show(P.raycast({3.1, 1, 1.5}, {0, 1, 0}).point) end"
    game = stage(tmp_path, load, each, 2, files={"m.glb": glb()})
    assert shown(game) == [approx([3.1, 5, 1.5])]
