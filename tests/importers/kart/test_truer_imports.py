"""Size, turning parts, seat, collider, and things that must not be lost in silence."""

import io
import json
import zipfile

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from skatemod.base.gltf.scene import BASE_COLOUR
from skatemod.importers.kart.detect.discs import Disc
from skatemod.importers.kart.detect.members import gather_wheel
from skatemod.importers.kart.seat import find_seat
from skatemod.importers.kart.size import choose_scale
from skatemod.importers.kart.source import read_source
from skatemod.importers.kart.tyre_repair import with_whole_tyre
from skatemod.templates.scaffold import template_files
from support.gltf_files import GltfFile, image_bytes
from support.vehicle_models import (
    body,
    box,
    car,
    cylinder,
    hubs,
    join,
    lathe,
    model,
    moved,
    rotation,
    wheels,
)

SALOON, KART, BUS = (1.8, 1.4, 4.4, 0.32), (1.3, 0.6, 1.8, 0.13), (2.55, 3.1, 12.5, 0.5)


@pytest.mark.parametrize(
    ("real", "drawn_at", "unit_m", "length", "sureness"),
    [
        (SALOON, 1, 1.0, 4.4, "sure"),
        (KART, 1, 1.0, 1.8, "sure"),
        (BUS, 1, 1.0, 12.5, "sure"),
        (SALOON, 1 / 0.0254, None, 4.4, "likely"),
        (BUS, 100, 1.0, 12.5, "likely"),
        (SALOON, 0.36, 1.0, 4.66, "a guess"),
        (SALOON, 0.6, 1.0, 4.66, "a guess"),
        (SALOON, 1.7, 1.0, 4.66, "a guess"),
        (BUS, 7, 1.0, 12.62, "a guess"),
    ],
)
def test_size_is_judged_by_height_width_and_wheels(real, drawn_at, unit_m, length, sureness):
    *extents, radius = np.array(real) * drawn_at
    scale, decision = choose_scale(np.array(extents), [radius] * 4, False, unit_m, None)

    assert (scale * extents[2], decision.sureness) == (approx(length, abs=0.01), sureness)


def test_a_guessed_size_warns(run):
    toy = model(*((vertices * 0.4, triangles) for vertices, triangles in (body(), *wheels())))

    assert any("size is a guess" in warning for warning in run(toy).warnings)


def surface_of(tmp_path, *shapes):
    return read_source(model(*shapes).save(tmp_path / "shapes.glb"), None).surface


def test_a_mudguard_and_a_fork_stay_when_a_welded_wheel_is_cut_out(tmp_path):
    tyre = lathe([(-0.05, 0.1), (-0.05, 0.25), (-0.03, 0.3), (0.03, 0.3), (0.05, 0.25)], 48)
    ring = lathe([(-0.04, 0.32), (0.04, 0.32)], 48)
    mudguard = ring[0], ring[1][ring[0][ring[1]].mean(axis=1)[:, 1] > 0.12]
    fork = join(*(box((0.07, y, -0.02), (0.09, y + 0.05, 0.02)) for y in (0.05, 0.1, 0.15)))
    surface = surface_of(tmp_path, join(tyre, mudguard, fork))
    rough_fit = Disc(np.array([0, 0.01, 0]), np.eye(3)[0], 0.31, 0.1, np.arange(12), welded=True)

    wheel = gather_wheel(surface, rough_fit, np.ones(len(surface), bool))

    assert np.flatnonzero(wheel.triangles).tolist() == list(range(len(tyre[1])))
    assert [*wheel.disc.centre, wheel.disc.radius] == approx([0, 0, 0, 0.3], abs=1e-3)


def test_a_tyre_that_a_mudguard_swallowed_is_completed(tmp_path):
    vertices, triangles = lathe([(-0.05, 0.25), (0, 0.3), (0.05, 0.25)], 48)
    below = triangles[vertices[triangles].mean(axis=1)[:, 1] < 0.15]
    (part,) = surface_of(tmp_path, (vertices, below)).parts

    repaired = with_whole_tyre([part.primitive], 0.3)

    assert max(primitive.positions[:, 1].max() for primitive in repaired) == approx(0.3)


def test_spokes_of_unlike_meshes_turn_and_a_fork_does_not(tmp_path):
    tyre = lathe([(-0.03, 0.3), (0, 0.35), (0.03, 0.3)], 24)
    spoke = [
        moved(cylinder(0.004, 0.26, 3 + n), (0, 0.17, 0), rotation((0, 0, 1), 90)) for n in range(6)
    ]
    spokes = join(*(moved(s, turn=rotation((1, 0, 0), 60 * n)) for n, s in enumerate(spoke)))
    fork = box((0.05, 0.08, -0.06), (0.15, 0.33, 0.06))
    surface = surface_of(tmp_path, tyre, join(spokes, fork))
    disc = Disc(np.zeros(3), np.eye(3)[0], 0.35, 0.06, np.arange(len(tyre[1])))

    turning = gather_wheel(surface, disc, np.ones(len(surface), bool)).triangles

    assert np.flatnonzero(turning).tolist() == list(range(len(tyre[1]) + len(spokes[1])))


def test_wheel_pivots_are_turned_round_so_that_the_game_rolls_them_forwards(run, mod):
    run(car())
    models = (mod / "kart.glb").read_bytes(), template_files("kart", "Kart")["kart.glb"]

    for nodes in (GltfFile.parse(data).json["nodes"] for data in models):
        pivots = [node for node in nodes if node.get("name", "").startswith("wheel_")]
        assert [node["rotation"] for node in pivots] == [[0, 1, 0, 0]] * 4


@pytest.mark.parametrize(
    ("count", "shape", "height"),
    [
        (
            4,
            join(box((-0.6, 0.15, -1.7), (0.6, 0.7, 2)), box((-0.13, 0, -0.3), (0.13, 1.25, 0.1))),
            0.4,
        ),
        (
            2,
            join(box((-0.2, 0.2, -1), (0.2, 0.8, 1)), box((-0.2, 0.8, -0.6), (0.2, 1.7, -0.2))),
            0.9,
        ),
    ],
)
def test_the_seat_is_at_a_modelled_drivers_hips(count, shape, height):
    assert find_seat(*shape, hubs(count), None)[1] == approx(height, abs=0.01)


def test_an_awning_on_one_side_does_not_widen_the_collider(run, mod):
    run(model(body(), box((0.6, 1.4, -1.5), (2.2, 1.45, 0)), *wheels()))

    assert json.loads((mod / "vehicle.json").read_bytes())["half_extents"][0] == approx(0.828)


def triangle_obj(statements):
    obj = "mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    return {b"a.obj": obj.encode(), b"a.mtl": b"newmtl paint\n" + statements}


def read_files(folder, files):
    for name, data in files.items():
        (folder / name.decode()).write_bytes(data)
    source = read_source(folder / next(iter(files)).decode(), None)
    return source, source.surface.parts[0].primitive


def test_an_mtls_texture_options_are_kept_or_named(tmp_path):
    maps = b"map_Kd -o 0.25 0.5 -s 4 2 1 -clamp on -mm 0 2 a.png\nmap_Ks b.png\n"
    source, primitive = read_files(tmp_path, triangle_obj(maps) | {b"a.png": image_bytes()})
    texture = primitive.material.textures[BASE_COLOUR]

    assert texture.transform == {"scale": [4, 2], "offset": [0.25, -1.5]}
    assert texture.sampler == {"wrapS": 33071, "wrapT": 33071}
    assert source.warnings == [
        "the specular map b.png is left out",
        "the option -mm of the texture a.png is left out",
    ]


def test_an_opacity_map_becomes_the_colour_maps_alpha(tmp_path):
    images = {b"a.png": image_bytes(), b"b.png": image_bytes(colour=(60, 60, 60), size=(4, 4))}
    _, primitive = read_files(tmp_path, triangle_obj(b"map_Kd a.png\nmap_d b.png\n") | images)
    picture = Image.open(io.BytesIO(primitive.material.textures[BASE_COLOUR].picture.data))

    assert picture.getpixel((0, 0)) == (200, 40, 40, 60)
    assert primitive.material.json["alphaMode"] == "MASK"


@pytest.mark.parametrize(
    ("name", "in_zip", "in_mtl"),
    [
        ("車体", "cp932", "cp932"),
        ("表面", "cp932", "utf-8"),
        ("кузов", "cp866", "cp1251"),
        ("车身", "utf-8", "gbk"),
    ],
)
def test_a_texture_is_found_whatever_code_page_names_it(tmp_path, name, in_zip, in_mtl):
    class RawEntry(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.comment, 0

    files = triangle_obj(f"map_Kd {name}.png\n".encode(in_mtl))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for raw, data in (files | {f"{name}.png".encode(in_zip): image_bytes()}).items():
            entry = RawEntry(raw.hex())
            entry.comment = raw
            archive.writestr(entry, data)

    assert read_source(tmp_path / "a.zip", None).warnings == []


def test_a_nodes_morph_weights_win_and_what_is_left_out_is_named(tmp_path):
    file = model(box((0, 0, 0), (1, 1, 1)))
    mesh = file.json["meshes"][0]
    mesh["primitives"][0]["targets"] = [{"POSITION": file.accessor([(0, 1, 0)] * 8)}]
    mesh["weights"] = [1]
    file.node(mesh=0, weights=[3])
    file.json["animations"] = [{}]
    source = read_source(file.save(tmp_path / "a.glb"), None)

    assert [part.primitive.positions[:, 1].max() for part in source.surface.parts] == [2, 4]
    assert source.warnings == [
        "left out, as the game has no use for them: animations, morph targets"
    ]


def test_mappings_that_the_game_misdraws_are_worked_into_two_uv_sets(tmp_path):
    file, shape = GltfFile(), box((0, 0, 0), (1, 1, 1))
    tiled = {"texCoord": 2, "extensions": {"KHR_texture_transform": {"scale": [8, 4]}}}
    material = file.add(
        "materials",
        pbrMetallicRoughness={"baseColorTexture": file.texture(image_bytes()) | tiled},
        occlusionTexture=file.texture(image_bytes()),
        emissiveTexture=file.texture(image_bytes()) | {"texCoord": 1},
    )
    uvs = {f"TEXCOORD_{n}": [(n + 1, 1)] * 8 for n in range(3)}
    file.node(mesh=file.mesh(shape, material, **uvs))
    source = read_source(file.save(tmp_path / "a.glb"), None)
    primitive = source.surface.parts[0].primitive

    assert [primitive.attributes[f"TEXCOORD_{n}"][0].tolist() for n in (0, 1)] == [[24, 4], [1, 1]]
    assert [texture.usage for texture in primitive.material.textures.values()] == [
        {"texCoord": 0},
        {"texCoord": 1},
    ]
    assert "emissiveTexture" in source.warnings[0]


@pytest.mark.parametrize(
    ("neighbour", "text", "embedded"),
    [
        ("car.png", "By Ann.\n\nCC0.", "By Ann.\n\nCC0."),
        ("game.js", "MIT License", ""),
        ("van.glb", "- van.glb by Bo\n- car.glb by Ann\n- racecar.glb by Cy", "- car.glb by Ann"),
        ("van.glb", "# car.glb\n\nBy Ann.\n\n# van.glb\n\nBy Bo.", "# car.glb\nBy Ann."),
    ],
)
def test_a_licence_is_embedded_only_as_far_as_it_is_about_the_model(
    tmp_path, neighbour, text, embedded
):
    files = {b"car.glb": car().glb(), neighbour.encode(): b"", b"LICENSE": text.encode()}
    source, _ = read_files(tmp_path, files)

    assert (source.licence, len(source.warnings)) == (embedded, 0 if embedded else 1)
