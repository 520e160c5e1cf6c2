"""What the command writes."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from skatemod.base.errors import SkatemodError
from skatemod.importers.kart.size import choose_scale
from support.gltf_files import GltfFile, image_bytes
from support.vehicle_models import (
    RADIUS,
    WIDTH,
    body,
    car,
    cylinder,
    hubs,
    join,
    model,
    moved,
    rotation,
    scramble,
    wheels,
)


def glb_of(mod):
    return GltfFile.parse((mod / "kart.glb").read_bytes())


def painted(material):
    """A car whose body has the material that `material(file)` gives."""
    file = model(*wheels())
    index = file.add("materials", **material(file))
    file.node(mesh=file.mesh(body(), index, TEXCOORD_0=body()[0][:, 1:]))
    return file


@pytest.mark.parametrize(
    ("count", "names"),
    [
        (3, "f rl rr"),
        (4, "fl fr rl rr"),
        (6, "fl fr ml mr rl rr"),
        (8, "fl fr m1l m1r m2l m2r rl rr"),
    ],
)
def test_pivots_sit_at_the_hubs_and_the_vehicle_drives(
    run_in_full, mod, count, names, assert_valid_glb
):
    file = car(count)
    scramble(file.json, rotation([1, 0, 0], 90) * 100)

    result = run_in_full(file)

    assert (result.up, result.forward, result.scale) == ("+Z", "-Y", 0.01)
    glb, definition = glb_of(mod), json.loads((mod / "vehicle.json").read_bytes())
    roots = {
        glb.json["nodes"][i]["name"]: glb.json["nodes"][i] for i in glb.json["scenes"][0]["nodes"]
    }
    assert [wheel["node"] for wheel in definition["wheels"]] == [
        f"wheel_{n}" for n in names.split()
    ]
    middle = (hubs(count)[0, 2] + hubs(count)[-1, 2]) / 2
    for wheel, hub in zip(definition["wheels"], hubs(count), strict=True):
        node = roots[wheel["node"]]
        assert node.keys() == {"name", "translation", "rotation", "mesh"}
        assert node["translation"] == pytest.approx(hub - (0, 0.5, middle), abs=1e-3)
        assert np.subtract(wheel["position"], node["translation"]) == pytest.approx(
            [0, definition["suspension_length"], 0]
        )
        points = glb.rows(
            glb.json["meshes"][node["mesh"]]["primitives"][0]["attributes"]["POSITION"]
        )
        assert points.max(axis=0) == pytest.approx([WIDTH / 2, RADIUS, RADIUS], abs=1e-3)
    assert (
        definition["half_extents"][2] - abs(definition["collider_offset"][2])
        >= hubs(count)[0, 2] - middle
    )
    assert definition["half_extents"][0] >= 0.66 / 2
    assert definition["center_of_mass"][1] > -0.5
    assert_valid_glb(mod / "kart.glb")
    assert result.check.ok(strict=True)
    assert len(result.trials) == 8
    assert [trial for trial in result.trials if not trial.ok or trial.warnings] == []


def test_a_two_wheeler_imports_and_is_told_that_it_cannot_stand(run):
    result = run(car(2))

    assert result.ok
    assert any("fall over" in warning for warning in result.warnings)


def test_mirrored_instances_face_outward_and_steered_ones_are_straightened(run, mod):
    file = model(body())
    vertices, triangles = moved(cylinder(), turn=rotation([0, 1, 0], 10))
    mesh = file.mesh((vertices, triangles), NORMAL=vertices)
    for hub in hubs():
        file.node(mesh=mesh, translation=hub.tolist(), scale=[np.sign(hub[0]), 1, 1])

    run(file)

    glb = glb_of(mod)
    for node in glb.json["nodes"][-4:]:
        (primitive,) = glb.json["meshes"][node["mesh"]]["primitives"]
        points, normals = (
            glb.rows(primitive["attributes"][name]) for name in ("POSITION", "NORMAL")
        )
        volume = np.linalg.det(points[glb.rows(primitive["indices"]).reshape(-1, 3)]).sum()
        assert volume == pytest.approx(np.linalg.det(vertices[triangles]).sum(), rel=1e-3)
        assert ((points * normals).sum(axis=1) > 0).all()
        assert np.ptp(points[:, 0]) == pytest.approx(WIDTH, abs=1e-3)


def test_materials_images_samplers_uvs_and_credit_are_kept(run, mod, assert_valid_glb):
    png, jpeg = image_bytes(), image_bytes("JPEG")
    sampler = {"magFilter": 9728, "wrapS": 33071}
    material = {}

    def make(file):
        base = file.texture(png, sampler=file.add("samplers", **sampler))
        base["extensions"] = {"KHR_texture_transform": {"offset": [0.5, 0]}}
        material.update(
            name="paint",
            pbrMetallicRoughness={"baseColorTexture": base, "roughnessFactor": 0.123},
            normalTexture={**file.texture(jpeg), "scale": 2, "extensions": base["extensions"]},
            doubleSided=True,
            extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 3}},
        )
        return material

    file = painted(make)
    file.json["asset"] |= {"copyright": "Somebody", "extras": {"license": "CC0"}}
    file.node(camera=file.add("cameras", type="perspective"))
    file.node(extensions={"KHR_lights_punctual": {"light": 0}})

    result = run(file)

    glb = glb_of(mod)
    assert (glb.json["materials"], glb.json["samplers"], glb.images()) == (
        [material],
        [sampler],
        [png, jpeg],
    )
    uvs = glb.rows(glb.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"])
    assert np.allclose(uvs, body()[0][:, 1:])
    assert (glb.json["asset"]["copyright"], glb.json["asset"]["extras"]["license"]) == (
        "Somebody",
        "CC0",
    )
    assert "camera" not in json.dumps(glb.json["nodes"])
    assert "lights" not in json.dumps(glb.json)
    assert_valid_glb(mod / "kart.glb")
    assert result.check.ok(strict=True)


def test_car_paint_extensions_leave_a_valid_model(run, mod, assert_valid_glb):
    def make(file):
        coat = {"clearcoatFactor": 1, "clearcoatNormalTexture": file.texture(image_bytes())}
        extensions = {f"KHR_materials_{name}": {} for name in ("anisotropy", "sheen", "specular")}
        return {"extensions": {"KHR_materials_clearcoat": coat, **extensions}}

    result = run(painted(make))

    assert glb_of(mod).json["extensionsUsed"] == [
        "KHR_materials_clearcoat",
        "KHR_materials_specular",
    ]
    assert sum("does not draw" in warning for warning in result.warnings) == 2
    assert_valid_glb(mod / "kart.glb")
    assert result.check.ok(strict=True)


def test_webp_and_16_bit_images_become_8_bit_png(run, mod):
    deep = io.BytesIO()
    Image.fromarray(np.full((4, 4), 0x8000, np.uint16)).save(deep, "PNG")
    file = painted(
        lambda f: {
            "emissiveTexture": f.texture(image_bytes("WEBP", lossless=True)),
            "occlusionTexture": f.texture(deep.getvalue()),
        }
    )
    file.json["textures"][0] = {"extensions": {"EXT_texture_webp": {"source": 0}}}

    run(file)

    images = [Image.open(io.BytesIO(data)) for data in glb_of(mod).images()]
    assert [(i.format, i.getpixel((0, 0))) for i in images] == [
        ("PNG", (200, 40, 40)),
        ("PNG", (128,) * 3),
    ]
    assert "extensionsUsed" not in glb_of(mod).json


@pytest.mark.parametrize(
    ("diffuse", "specular", "colour", "metallic"),
    [
        ([0.5, 0.2, 0.1], [0.04] * 3, [0.5, 0.2, 0.1], 0),
        ([0, 0, 0], [1, 0.8, 0.3], [1, 0.8, 0.3], 1),
    ],
)
def test_specular_glossiness_is_converted(run, mod, diffuse, specular, colour, metallic):
    factors = {"diffuseFactor": [*diffuse, 1], "specularFactor": specular, "glossinessFactor": 0.75}

    run(painted(lambda file: {"extensions": {"KHR_materials_pbrSpecularGlossiness": factors}}))

    assert glb_of(mod).json["materials"] == [
        {
            "pbrMetallicRoughness": {
                "baseColorFactor": pytest.approx([*colour, 1], abs=0.01),
                "metallicFactor": pytest.approx(metallic, abs=0.01),
                "roughnessFactor": 0.25,
            }
        }
    ]


def test_a_glossiness_map_becomes_a_roughness_map(run, mod):
    def make(file):
        maps = {
            "diffuseTexture": image_bytes(),
            "specularGlossinessTexture": image_bytes(colour=(40, 40, 40, 200)),
        }
        return {
            "extensions": {
                "KHR_materials_pbrSpecularGlossiness": {k: file.texture(v) for k, v in maps.items()}
            }
        }

    run(painted(make))

    diffuse, rough = glb_of(mod).images()
    assert diffuse == image_bytes()
    assert Image.open(io.BytesIO(rough)).getpixel((0, 0))[1:] == (55, 0)


def test_textures_shrink_until_the_model_fits(run, mod, monkeypatch):
    monkeypatch.setattr("skatemod.importers.kart.run.VEHICLE_MODEL_BYTES", 100_000)
    noise = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (256, 256, 3), np.uint8)).save(
        noise, "PNG"
    )

    result = run(
        painted(
            lambda f: {
                "normalTexture": f.texture(noise.getvalue()),
                "emissiveTexture": f.texture(image_bytes()),
            }
        )
    )

    assert (mod / "kart.glb").stat().st_size <= 100_000
    assert any("128 x 128" in warning for warning in result.warnings)
    assert image_bytes() in glb_of(mod).images()


def test_equal_vertices_are_joined_if_the_geometry_is_too_large(
    run, mod, monkeypatch, assert_valid_glb
):
    monkeypatch.setattr("skatemod.importers.kart.run.VEHICLE_MODEL_BYTES", 9_000)
    vertices, triangles = join(body(), *wheels())

    result = run(model((vertices[triangles.ravel()], np.arange(triangles.size))))

    assert result.triangles == len(triangles)
    assert "equal vertices were joined" in result.warnings[0]
    assert_valid_glb(mod / "kart.glb")


def test_geometry_that_cannot_fit_is_an_error(run, mod, monkeypatch):
    monkeypatch.setattr("skatemod.importers.kart.run.VEHICLE_MODEL_BYTES", 2000)

    with pytest.raises(SkatemodError, match="decimate"):
        run(car())
    assert not mod.exists()


@pytest.mark.parametrize(
    ("size", "unit_m", "length_m", "scale"),
    [
        (1, 1.0, None, 1),
        (100, 1.0, None, 0.01),
        (1000, None, None, 0.001),
        (39.37, 0.0254, None, 0.0254),
        (0.1, 1.0, None, 10.63492),
        (7, 1.0, None, 1.063492 / 7),
        (1, 1.0, 2.0, 0.5),
    ],
)
def test_units_and_toy_or_giant_sizes(size, unit_m, length_m, scale):
    chosen, _ = choose_scale(
        np.array([1.8, 1.4, 4]) * size, [0.34 * size] * 4, False, unit_m, length_m
    )

    assert chosen == pytest.approx(scale)


def test_the_preview_shows_the_paint_and_the_overlay_in_four_views(run, mod):
    run(
        painted(
            lambda file: {
                "pbrMetallicRoughness": {
                    "baseColorTexture": file.texture(image_bytes(colour=(255, 255, 0)))
                }
            }
        )
    )

    pixels = np.asarray(Image.open(mod / "preview.png")).astype(int)[:880]
    for view in (view for half in np.vsplit(pixels, 2) for view in np.hsplit(half, 2)):
        assert np.mean(view[..., 1] - view[..., 2] > 90) > 0.1
        for pivot_collider_or_seat in ("e0187c", "0a78e0", "0c9c46"):
            assert (view == list(bytes.fromhex(pivot_collider_or_seat))).all(axis=2).sum() > 20


def test_the_text_says_what_was_decided_and_what_to_do_next(cli, tmp_path, mod):
    file = car()
    file.json["nodes"][1]["name"] = "tyre\x1b[2J"

    done = cli(
        "import-kart", file.save(tmp_path / "car.glb"), mod, "--length", 3, "--forward", "-Z"
    )

    assert done.code == 0
    rows = [" ".join(line.split()) for line in done.out.splitlines()]
    assert "forward -Z given by --forward" in rows
    assert any(row.startswith("up +Y sure") for row in rows)
    assert any(row.startswith("size 3.00 m long") for row in rows)
    assert any(row.startswith("skatemod sim ") for row in rows[-4:])
    assert rows[-1].endswith("with --api 2.")
    assert "\x1b" not in done.out


def test_api_2_gets_a_lua_car_with_the_same_fit(run_in_full, mod):
    run_in_full(car(), api=2)

    result = run_in_full(car(6))

    assert json.loads((mod / "mod.json").read_bytes())["api"] == 2
    assert "wheel_ml" in (mod / "main.lua").read_text(encoding="utf-8")
    assert result.check.ok(strict=True)
    assert [trial.ok for trial in result.trials] == [True] * 8
    with pytest.raises(SkatemodError, match="a mod for API 2"):
        run_in_full(car(), api=1)


@pytest.mark.parametrize("seed", range(12))
def test_mangled_geometry_gives_a_mod_or_an_error(run, mod, seed):
    random = np.random.default_rng(seed)
    vertices, triangles = join(body(), *wheels())
    hit = random.integers(0, len(vertices), random.choice([1, 5, 200]))
    vertices[hit] *= random.choice([0, -1, 50, 1e9, 1e30, np.nan])
    vertices *= random.choice([1, 1, 1, 1, 1, 1e-9, 1e6, 0], 3)
    triangles = triangles[: random.choice([1, 4, 60, 999, 999, 999])]

    try:
        result = run(model((vertices, triangles)))
    except SkatemodError:
        assert not mod.exists()
    else:
        assert result.check.ok()


def test_a_flat_cut_out_imports(run):
    vertices, triangles = join(body(), *wheels(2))

    assert len(run(model((vertices * (0, 1, 1), triangles))).wheels) == 2
