import json
import math
import zipfile

import DracoPy
import numpy as np
import pytest
import trimesh
from PIL import Image
from pytest import approx

from skatemod.base.errors import SkatemodError
from skatemod.base.geometry.triangles import face_normals
from skatemod.base.geometry.vectors import DOWN
from skatemod.sim.maps.catalog import load_map
from skatemod.sim.maps.files import _upright
from skatemod.sim.maps.grounds import trial_ramp
from skatemod.sim.physics.engines import new_world
from skatemod.sim.physics.world import add_ground
from support.dynamics import body, stage, warnings
from support.vehicle_models import model

FLOOR = "v -9 2 -9\nv -9 2 9\nv 9 4 9\nv 9 4 -9\nf 1 2 3 4\n"


def heights(game_map, *places):
    world = new_world()
    add_ground(world, game_map)
    world.refresh_queries()
    hits = [world.cast_ray((x, 500, z), DOWN, 1000) for x, z in places]
    return [hit and hit.point[1] for hit in hits]


@pytest.mark.parametrize(("name", "y"), [("flat", 0), ("raised", 68), ("park", 0)])
def test_level_ground_reaches_five_kilometres(name, y):
    game_map = load_map(name)
    assert (game_map.name, game_map.spawn) == (name, (0, y, 0))
    found = heights(game_map, (0, 0), (4999, -4999), (-4999, 4999), (5001, 0))
    assert found == [approx(y, abs=1e-3)] * 3 + [None]


@pytest.mark.parametrize("degrees", [30, 12.5, -20])
def test_a_ramp_rises_for_twenty_metres(degrees):
    top = 20 * math.tan(math.radians(degrees))
    places = [(0, 0), (0, 3), (15, 13), (0, 23), (0, 40), (25, 13)]
    assert heights(load_map(f"ramp:{degrees}"), *places) == approx(
        [0, 0, top / 2, top, top, top / 2], abs=2e-3
    )
    assert heights(trial_ramp(degrees), *places[2:])[::2] == [approx(top / 2, abs=1e-3), None]


@pytest.mark.parametrize(
    ("place", "y"),
    [
        ((0, 22), 2 * math.tan(math.radians(15))),
        ((16, 22), 2 * math.tan(math.radians(30))),
        ((-16, 20.2), 0.17),
        ((-16, 20.9), 0.51),
        ((-16, 24), 1.02),
        ((0, -20 - 3 * math.sin(math.pi / 4)), 3 - 3 * math.cos(math.pi / 4)),
        ((0, -24), 3),
        ((18, -10), -1.5),
        ((35, -10), -3),
    ],
)
def test_the_parks_features_are_where_the_manual_says(place, y):
    assert heights(load_map("park"), place) == [approx(y, abs=0.002)]


def test_the_parks_rough_ground_and_water():
    park = load_map("park")
    rough = heights(park, *((x, -10.5) for x in range(-50, -20)))
    assert 0 <= min(rough) < 0.15 < 0.45 < max(rough) <= 0.6
    (pool,) = park.water
    assert (pool.level, pool.current) == (-0.5, (0, 0, 1))
    assert [pool.contains(p) for p in [(35, -1, -10), (35, 0, -10), (0, -1, 0)]] == [
        True,
        False,
        False,
    ]
    corners = park.vertices[park.triangles]
    underside_of_the_rail = corners[face_normals(corners)[:, 1] < 0]
    assert underside_of_the_rail[..., 1].ravel().tolist() == approx([0.3] * 6)


@pytest.mark.parametrize(
    ("start", "push", "axis", "stop"),
    [
        ("{-10, 0.3, 28}", "{5, 0, 0}", 0, -6.3),
        ("{9, 0.3, 28}", "{-5, 0, 0}", 0, 6.3),
        ("{0, 0.3, -28}", "{0, 0, 5}", 2, -25.3),
    ],
)
def test_the_parks_walls_face_outwards(tmp_path, start, push, axis, stop):
    load = f"spawn('b', {start}, {{shape = ball(0.3)}})"
    game = stage(tmp_path, load, f"P.set_linvel('b', {push})", 70, map="park")
    assert body(game, "b")["position"][axis] == approx(stop, abs=0.03)


@pytest.mark.parametrize("suffix", ["obj", "glb", "stl", "ply", "OBJ"])
def test_a_mesh_file_is_the_ground(tmp_path, suffix):
    (tmp_path / "source.obj").write_text(FLOOR, encoding="utf-8")
    path = tmp_path / f"mön parc@2x.{suffix}"
    trimesh.load_mesh(tmp_path / "source.obj").export(path, suffix.lower())
    game_map = load_map(str(path))
    assert (game_map.name, game_map.spawn) == ("mön parc@2x", approx((0, 3, 0)))
    assert heights(game_map, (4.5, 1), (10, 0)) == [approx(3.5, abs=1e-3), None]


@pytest.mark.parametrize(
    "data",
    [
        FLOOR.encode("utf-8-sig"),
        FLOOR.encode("utf-16"),
        ("# café\n" + FLOOR).replace("\n", "\r\n").encode("cp1252"),
        FLOOR.replace("\n", "\r").encode(),
        FLOOR.replace(" ", "\t").encode(),
        "".join(f"  {line} \n\n" for line in FLOOR.splitlines()).encode(),
    ],
    ids=["bom", "utf-16", "windows", "cr", "tabs", "indented"],
)
def test_an_obj_reads_alike_however_it_was_saved(tmp_path, data):
    (tmp_path / "floor.obj").write_bytes(data)
    assert heights(load_map(str(tmp_path / "floor.obj")), (-4.5, -8), (4.5, 8)) == approx(
        [2.5, 3.5], abs=1e-3
    )


def test_a_scenes_transforms_count_and_the_player_starts_on_its_nearest_floor(tmp_path):
    scene = trimesh.Scene()
    scene.add_geometry(
        trimesh.creation.box((4, 1, 4)),
        transform=trimesh.transformations.translation_matrix((30, 5, 0)),
    )
    scene.export(tmp_path / "island.glb")
    x, y, z = load_map(str(tmp_path / "island.glb")).spawn
    assert (abs(x - 30) < 2, y, abs(z) < 2) == (True, 5.5, True)


def test_a_body_falls_through_triangles_that_face_down(tmp_path):
    wrong = "v 20 0 -9\nv 20 0 9\nv 40 0 9\nv 40 0 -9\nf 8 7 6 5\n"
    (tmp_path / "map.obj").write_text(FLOOR + wrong, encoding="utf-8")
    game = stage(tmp_path, "spawn('b', {35, 1, 0})", "", 150, map=str(tmp_path / "map.obj"))
    assert "face down" in warnings(game)["body-fell"]


@pytest.mark.parametrize(
    ("name", "convert"),
    [
        ("grey.png", lambda image: image),
        ("colour.bmp", lambda image: image.convert("RGB")),
        ("palette.png", lambda image: image.convert("P")),
        ("alpha.png", lambda image: image.convert("LA")),
        ("deep.png", lambda image: Image.fromarray(np.asarray(image).astype(np.uint16) * 257)),
        ("float.tif", lambda image: Image.fromarray(np.asarray(image).astype(np.float32) / 255)),
    ],
)
def test_a_heightmap_is_seen_from_above_with_z_at_the_top(tmp_path, name, convert):
    convert(Image.fromarray(np.array([[255, 0, 51], [0, 102, 0], [0, 0, 0]], np.uint8))).save(
        tmp_path / name
    )
    game_map = load_map(str(tmp_path / name))
    assert game_map.spawn == approx((0, 10.2, 0))
    assert game_map.vertices[-3:].ravel() == approx([-1, 5.1, 1, 0, 0, 1, 1, 25.5, 1])
    assert load_map(f"{tmp_path / name}@200x30").bounds == ((-100, 0, -100), (100, 30, 100))


def test_a_large_heightmap_is_thinned_and_keeps_its_size(tmp_path):
    Image.new("L", (2001, 11), 10).save(tmp_path / "long.png")
    game_map = load_map(str(tmp_path / "long.png"))
    assert (len(game_map.vertices), game_map.bounds) == (513 * 11, ((-1000, 1, -5), (1000, 1, 5)))


@pytest.mark.parametrize(
    ("spec", "content", "words"),
    [
        ("ramp", None, "as in ramp:30"),
        ("ramp:nan", None, "from -85 to 85"),
        ("ramp:86", None, "from -85 to 85"),
        ("Parc", None, "did you mean `park`"),
        ("", None, "there is no map"),
        ("gone.glb", None, "there is no map gone.glb"),
        ("map.blend", b"x", r"a mesh \(.glb"),
        ("map.glb", b"not a model", "cannot read map.glb"),
        ("map.png", b"not an image", "cannot be read"),
        ("map.png@big", b"", "hills.png@200x30"),
        ("map.obj@9x9", FLOOR.encode(), "leave out @9x9"),
        ("map.obj", b"v 0 0\nv 1 0\nv 0 1\nf 1 2 3", "cannot read map.obj"),
        ("map.obj", b"", "has 0 triangles"),
        ("map.obj", FLOOR.replace("1 2 3 4", "4 3 2 1").encode(), "faces up"),
        ("map.obj", FLOOR.replace("9 4 9", "9 nan 9").encode(), "not within 100000 m"),
    ],
)
def test_a_map_that_cannot_be_used_says_why(tmp_path, monkeypatch, spec, content, words):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / spec.partition("@")[0]).write_bytes(content)
    with pytest.raises(SkatemodError, match=words):
        load_map(spec)


def test_a_map_is_read_as_import_kart_reads_a_model(tmp_path):
    """With a byte order mark, in a ZIP, and with Draco's compression."""
    floor = np.array([[-9, 2, -9], [0, 2, 9], [9, 2, -9]], float), np.array([[0, 1, 2]])
    file = model(floor)
    packed = {"bufferView": file.view(DracoPy.encode(*floor)), "attributes": {"POSITION": 0}}
    file.json["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": packed}
    data = file.glb()
    document = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    document["buffers"][0]["uri"] = "floor.bin"
    with zipfile.ZipFile(tmp_path / "map.zip", "w") as archive:
        archive.writestr("floor.gltf", json.dumps(document).encode("utf-8-sig"))
        archive.writestr("floor.bin", bytes(file.binary))

    assert load_map(str(tmp_path / "map.zip")).spawn == approx((0, 2, 0), abs=0.01)


@pytest.mark.parametrize("up", [(0, 0, 1), (0, 0, -1), (1, 0, 0), (0, 1, 0), (0, -1, 0)])
def test_a_files_own_up_axis_becomes_ours(up):
    turn = _upright(np.array(up, float))

    assert (tuple(turn @ up), np.linalg.det(turn)) == ((0, 1, 0), approx(1))
