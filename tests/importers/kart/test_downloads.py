"""Files, folders and ZIPs as people have them."""

import io
import struct
import zipfile

import numpy as np
import pytest

from skatemod.base.errors import SkatemodError
from skatemod.base.gltf.scene import BASE_COLOUR
from skatemod.importers.kart.source import read_source
from support.gltf_files import image_bytes
from support.vehicle_models import (
    assert_wheels,
    axes,
    body,
    car,
    hubs,
    join,
    model,
    recognised,
    wheels,
)

PAINT = image_bytes()
MTL = "newmtl paint\nKd 0.1 0.2 0.3\nmap_Kd {}\n"


def obj_text(shape, library="car.mtl"):
    lines = [f"mtllib {library}", "usemtl paint", "vt 0.25 0.25"]
    lines += [f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in shape[0]]
    return "\n".join(lines + [f"f {a}/1 {b}/1 {c}/1" for a, b, c in shape[1] + 1]) + "\n"


CAR_OBJ = obj_text(join(body(), *wheels()))


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))


def paint_of(source):
    texture = source.surface.parts[0].primitive.material.textures.get(BASE_COLOUR)
    return texture and texture.picture.data


def textured_car(uri):
    file = car()
    material = file.add(
        "materials", pbrMetallicRoughness={"baseColorTexture": file.texture(uri=uri)}
    )
    file.json["meshes"][0]["primitives"][0]["material"] = material
    return file


def fbx_bytes(shape, settings, texture):
    """A binary FBX with a curve and a mesh, whose material has an embedded image."""

    def value(item):
        if isinstance(item, np.ndarray):
            kind = b"d" if item.dtype.kind == "f" else b"i"
            return kind + struct.pack("<III", item.size, 0, item.nbytes) + item.tobytes()
        if isinstance(item, str | bytes):
            kind, data = (b"S", item.encode()) if isinstance(item, str) else (b"R", item)
            return kind + struct.pack("<I", len(data)) + data
        if isinstance(item, np.int64):
            return b"L" + item.tobytes()
        return (
            struct.pack("<cd", b"D", item)
            if isinstance(item, float)
            else struct.pack("<ci", b"I", item)
        )

    def records(items, at):
        data = b""
        for name, *fields in items:
            children = fields.pop() if isinstance(fields[-1], list) else None
            values = b"".join(map(value, fields))
            content = name.encode() + values
            if children is not None:
                content += records(children, at + len(data) + 13 + len(content))
            end = at + len(data) + 13 + len(content)
            data += struct.pack("<IIIB", end, len(fields), len(values), len(name)) + content
        return data + bytes(13)

    root, mesh, node, material, paint, video, curve = np.arange(7, dtype=np.int64)
    corners = (shape[1] ^ np.array([0, 0, -1])).astype("<i4")
    path = ("RelativeFilename", "..\\Desktop\\paint.png")
    layer = [
        ("MappingInformationType", "AllSame"),
        ("ReferenceInformationType", "IndexToDirect"),
        ("Materials", np.zeros(1, "<i4")),
    ]
    geometry = [
        ("Vertices", shape[0]),
        ("PolygonVertexIndex", corners),
        ("LayerElementMaterial", 0, layer),
        ("Layer", 0, [("LayerElement", [("Type", "LayerElementMaterial"), ("TypedIndex", 0)])]),
    ]
    objects = [
        ("Geometry", mesh, "m\0\1Geometry", "Mesh", geometry),
        (
            "Geometry",
            curve,
            "c\0\1Geometry",
            "Line",
            [("Points", np.eye(3)), ("PointsIndex", np.int32([0, 1, -3]))],
        ),
        ("Model", node, "car\0\1Model", "Mesh", [("Version", 232)]),
        ("Material", material, "paint\0\1Material", "", [("ShadingModel", "phong")]),
        ("Texture", paint, "t\0\1Texture", "", [path]),
        ("Video", video, "v\0\1Video", "Clip", [path, ("Content", texture)]),
    ]
    links = [
        ("C", "OO", *pair)
        for pair in ((node, root), (mesh, node), (curve, node), (material, node), (video, paint))
    ]
    properties = [
        ("P", name, "int" if type(n) is int else "double", "", "", n)
        for name, n in settings.items()
    ]
    top = [
        ("FBXHeaderExtension", [("FBXVersion", 7400)]),
        ("GlobalSettings", [("Properties70", properties)]),
        ("Objects", objects),
        ("Connections", [*links, ("C", "OP", paint, material, "DiffuseColor")]),
    ]
    return b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400) + records(top, 27)


def test_a_z_up_fbx_in_inches_with_an_embedded_texture(tmp_path):
    vertices, triangles = join(body(), *wheels())
    to_z_up = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]) / 0.0254
    settings = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1, "UnitScaleFactor": 2.54}
    path = put(tmp_path, {"car.fbx": fbx_bytes((vertices @ to_z_up, triangles), settings, PAINT)})

    source, found = read_source(path, None), recognised(path)

    assert (source.unit_m, source.up.tolist(), paint_of(source)) == (0.0254, [0, 0, 1], PAINT)
    assert axes(found) == ("+Z", "-Y")
    assert_wheels(found, hubs() @ to_z_up, 0.35 / 0.0254)


def test_a_zip_as_a_site_delivers_it(tmp_path):
    inner = {"Car\\CAR.OBJ": CAR_OBJ, "Car\\Car.MTL": MTL.format("C:\\Users\\Zoë\\My Paint.tga")}
    files = {
        "wrap/source/car.zip": zipped(inner),
        "wrap/Textures/my_paint.PNG": PAINT,
        "__MACOSX/wrap/._car.obj": b"\0\5\x16\7",
        "wrap/._other.glb": b"\0\5\x16\7",
        "wrap/LICENSE.txt": "By somebody",
    }
    path = put(tmp_path, {"Voiture é.ZIP": zipped(files)})

    source = read_source(path, None)

    assert (paint_of(source), source.licence, source.warnings) == (PAINT, "By somebody", [])
    assert_wheels(recognised(path), hubs())


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_obj_text_from_any_editor(tmp_path, encoding, newline):
    texts = {
        "car.obj": CAR_OBJ.replace("car.mtl", "my café.mtl"),
        "my café.mtl": MTL.format("é.png"),
    }
    files = {name: text.replace("\n", newline).encode(encoding) for name, text in texts.items()}

    source = read_source(put(tmp_path, files | {"é.png": PAINT}), None)

    assert paint_of(source) == PAINT
    assert source.surface.parts[0].primitive.attributes["TEXCOORD_0"][0].tolist() == [0.25, 0.75]


def test_an_empty_material_library_is_reported(tmp_path):
    source = read_source(put(tmp_path, {"car.obj": CAR_OBJ, "car.mtl": ""}), None)

    assert source.warnings == ["car.mtl defines no material"]


def test_loose_edges_and_points_in_an_obj_are_left_out(tmp_path):
    path = put(
        tmp_path, {"car.obj": CAR_OBJ + "l 1 2\np 3\nf 1/1 2/1 \n", "car.mtl": "newmtl paint"}
    )

    source = read_source(path, None)

    assert len(source.surface) == len(join(body(), *wheels())[1])
    assert source.warnings == ["points and lines are left out"]


def test_gltf_with_external_and_inline_files(tmp_path):
    file = textured_car("textures/red%20paint.png")
    files = {"a.gltf": file.text("Data.bin"), "b.gltf": "\ufeff" + file.text()}
    put(tmp_path, files | {"data.bin": bytes(file.binary), "textures/red paint.png": PAINT})

    for name in files:
        assert paint_of(read_source(tmp_path / name, None)) == PAINT
        assert_wheels(recognised(tmp_path / name), hubs())


@pytest.mark.parametrize(
    "uri", ["../secret.png", "..\\secret.png", "%2e%2e/secret.png", "{outside}", "file://{outside}"]
)
def test_nothing_is_read_from_outside_the_folder(tmp_path, uri):
    outside = put(tmp_path, {"secret.png": PAINT})
    path = textured_car(uri.format(outside=outside.as_posix())).save(tmp_path / "model" / "car.glb")

    source = read_source(path, None)

    assert paint_of(source) is None
    assert "secret.png is not in the model's folder" in source.warnings[0]


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    path = textured_car("link.png").save(tmp_path / "model" / "car.glb")
    try:
        path.with_name("link.png").symlink_to(put(tmp_path, {"secret.png": PAINT}))
    except OSError:
        pytest.skip("this account may not make links")

    assert paint_of(read_source(path, None)) is None


def test_an_obj_cannot_name_a_library_outside_its_folder(tmp_path):
    outside = put(tmp_path, {"secret.mtl": "newmtl paint\nKd 1 0 0\n"})

    source = read_source(put(tmp_path, {"model/car.obj": obj_text(body(), outside)}), None)

    assert source.surface.parts[0].primitive.material.base_colour[:3] != [1, 0, 0]
    assert "is not in the model's folder" in source.warnings[0]


def test_a_buffer_outside_the_folder_is_an_error(tmp_path):
    file = car()
    path = put(tmp_path, {"model/car.gltf": file.text("../car.bin"), "car.bin": bytes(file.binary)})

    with pytest.raises(SkatemodError, match="not in the model's folder"):
        read_source(path, None)


def test_a_folder_of_parts_is_one_vehicle(tmp_path):
    put(tmp_path, {"body.glb": model(body()).glb(), "wheels.glb": model(*wheels()).glb()})

    assert_wheels(recognised(tmp_path), hubs())


def test_a_whole_vehicle_is_taken_without_the_loose_parts_beside_it(tmp_path):
    put(tmp_path, {"car.glb": car().glb(), "wheel.glb": model(wheels()[0]).glb(), "car.obj": "?"})

    source = read_source(tmp_path, None)

    assert source.files == ["car.glb"]
    assert "wheel.glb" in source.warnings[0]


def test_another_format_stands_in_for_one_that_cannot_be_read(tmp_path):
    put(tmp_path, {"car.glb": car().glb()[:99], "car.obj": CAR_OBJ, "car.mtl": "newmtl paint"})

    source = read_source(tmp_path, None)

    assert source.files == ["car.obj"]
    assert "cannot read car.glb" in source.warnings[0]


@pytest.mark.parametrize(
    ("image", "taken"),
    [
        ("Paint_BaseColor.png", True),
        ("car_paint_Albedo.png", True),
        ("car-diffuse.png", True),
        ("paint_Normal.png", False),
        ("car.png", False),
    ],
)
def test_a_colour_map_that_the_model_does_not_name_is_found_by_its_own(tmp_path, image, taken):
    files = {"source/car.obj": CAR_OBJ, "source/car.mtl": "newmtl paint"}
    put(tmp_path, files | {f"textures/{image}": PAINT})

    source = read_source(tmp_path, None)

    assert paint_of(source) == (PAINT if taken else None)
    assert any(image in warning for warning in source.warnings) == taken


def test_an_fbx_from_before_2011_is_not_sent_to_blender(tmp_path):
    path = put(tmp_path, {"car.fbx": "FBXHeaderExtension:  {\n\tFBXVersion: 6100\n}\n"})

    with pytest.raises(SkatemodError, match="FBX Converter"):
        read_source(path, None)


def test_a_pack_of_vehicles_needs_a_pick(tmp_path):
    path = put(
        tmp_path, {"pack.zip": zipped({"m/car.glb": car().glb(), "m/lorry.glb": car(6).glb()})}
    )

    with pytest.raises(SkatemodError, match=r"2 vehicles: m/car\.glb, m/lorry\.glb.*--pick"):
        read_source(path, None)
    with pytest.raises(SkatemodError, match="no model called bus"):
        read_source(path, "bus")
    assert read_source(path, "Lorry").files == ["m/lorry.glb"]


def zip_claiming(size):
    data = bytearray(zipped({"car.glb": bytes(100_000)}))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, size)
    return bytes(data)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bomb.zip", zip_claiming(400 << 20), "would unpack to 400 MiB"),
        ("liar.zip", zip_claiming(10), "cannot unpack car.glb"),
        ("cut.zip", zipped({"car.obj": CAR_OBJ})[:200], "not a readable ZIP"),
        (
            "deep.zip",
            zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"car.obj": CAR_OBJ})})})}),
            "holds no model",
        ),
        ("blend.zip", zipped({"car.blend": "x"}), "open car.blend in Blender"),
        ("car.rar", b"Rar!", "unpack car.rar"),
        ("car.glb", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("car.glb", b"", "cannot read car.glb"),
        ("car.fbx", b"Kaydara FBX Binary  \0\x1a\0" + b"\x7f" * 99, "cannot read car.fbx"),
        ("car.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "cannot read car.obj"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_downloads_are_explained(tmp_path, name, content, message):
    with pytest.raises(SkatemodError, match=message):
        read_source(put(tmp_path, {name: content}), None)
