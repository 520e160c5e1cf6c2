"""Reading OBJ and FBX files, through Assimp."""

import math
import posixpath
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ..gltf.limits import CorruptModel
from ..gltf.pictures import UnusableImage, decode, game_picture, with_alpha
from ..gltf.scene import (
    BASE_COLOUR,
    PBR,
    POINTS_AND_LINES,
    Json,
    Material,
    Picture,
    Primitive,
    Scene,
    SceneNode,
    Slot,
    Texture,
)
from ..text import decode_text
from . import fbx
from .download import Download, read_image_file, unlinked_colour_map
from .mtl import apply_texture_options, without_texture_options
from .native import decode_with_assimp, run_decoder

_DIFFUSE_MAP, _OPACITY_MAP = 1, 8
# Assimp's texture types: diffuse, PBR base colour, emissive, normals.
_SLOTS: dict[int, Slot] = {
    _DIFFUSE_MAP: BASE_COLOUR,
    12: BASE_COLOUR,
    4: ("emissiveTexture",),
    6: ("normalTexture",),
}
_UNUSED_MAPS = {
    2: "specular",
    3: "ambient",
    5: "bump",
    7: "gloss",
    9: "displacement",
    10: "light",
    11: "reflection",
    15: "metalness",
    16: "roughness",
    17: "occlusion",
}
_WIDTHS = {"POSITION": 3, "NORMAL": 3, "TEXCOORD_0": 2, "COLOR_0": 4}
# Assimp's binding refuses a whole file for one point, line or two-cornered face.
_NOT_A_SURFACE = re.compile(rb"\n[ \t]*(?:[lp][ \t][^\n]*|f(?:[ \t]+\S+){0,2}[ \t]*(?=\n))")
_MATERIAL_LIBRARY = re.compile(rb"mtllib[ \t]*([^\n]*)")


def read_with_assimp(download: Download, name: str) -> Scene:
    data = download.read(name)
    scene = Scene([])
    images: dict[str, bytes] = {}
    if name.lower().endswith(".fbx"):
        facts = fbx.read_facts(data)
        scene.unit_m, scene.up, images = facts.unit_m, np.array(facts.up), facts.images
        files = {"model.fbx": fbx.without_curves(data)}
    else:
        files = _self_contained_obj(download, name, data, scene.warnings)
    mtl = files.get("model.mtl", b"").decode()
    if mtl:
        files["model.mtl"] = without_texture_options(mtl).encode()
    # Assimp opens whatever a file names, so it gets copies that name only each other.
    with tempfile.TemporaryDirectory(prefix="skatemod-") as folder:
        for staged, content in files.items():
            Path(folder, staged).write_bytes(content)
        try:
            found = run_decoder("Assimp", decode_with_assimp, folder, next(iter(files)))
        except CorruptModel as fault:
            if "assumes triangulated" in str(fault):
                raise CorruptModel("a mesh has loose edges, which the decoder refuses") from fault
            raise
    textures = _TextureFinder(download, name, images, scene.warnings)
    mapped = {mesh["material"] for mesh in found["meshes"] if mesh["TEXCOORD_0"]}
    for index, properties in enumerate(found["materials"]):
        if index in mapped:
            textures.link_colour_map(properties, alone=len(mapped) == 1)
    materials = [_material(properties, textures) for properties in found["materials"]]
    apply_texture_options(mtl, materials, scene.warnings)
    meshes = [_primitive(mesh, materials) for mesh in found["meshes"]]
    nodes: list[SceneNode] = []
    for index, (label, parent, matrix, mesh_indices) in enumerate(found["nodes"]):
        primitives = [primitive for i in mesh_indices if (primitive := meshes[i])]
        label = "" if label == "defaultobject" else label
        nodes.append(SceneNode(label, np.array(matrix, float), primitives, index=index))
        if parent >= 0:
            nodes[parent].adopt(nodes[-1])
    # The root is Assimp's own. Its change of axes and units would hide the file's.
    nodes[0].name, nodes[0].matrix = "", np.eye(4)
    scene.roots.append(nodes[0])
    return scene


def _utf8_lines(data: bytes) -> bytes:
    """Text in any editor's encoding and line ends, as UTF-8 with LF and no indents."""
    text = decode_text(data).text.lstrip().encode("utf-8")
    return re.sub(rb"(?:\r\n?|[\0\f])[ \t]*|\n[ \t]+", b"\n", text).replace(b"\\\n", b" ") + b"\n"


def _self_contained_obj(
    download: Download, name: str, data: bytes, warnings: list[str]
) -> dict[str, bytes]:
    text, dropped = _NOT_A_SURFACE.subn(b"", b"\n" + _utf8_lines(data))
    warnings += [POINTS_AND_LINES] * bool(dropped)
    libraries: dict[str, None] = {}
    for line in dict.fromkeys(_MATERIAL_LIBRARY.findall(text)):
        reference = line.decode("utf-8").strip().strip('"')
        # One name with spaces, or several names, or a model that was renamed with its library.
        for choices in ([reference], reference.split(), [posixpath.basename(name)[:-3] + "mtl"]):
            if found := [file for choice in choices if (file := download.find(choice, name))]:
                libraries.update(dict.fromkeys(found))
                break
        else:
            warnings.append(f"{reference} is not in the model's folder, so the model is grey")
    texts = {library: _utf8_lines(download.read(library)) for library in libraries}
    warnings += [f"{file} defines no material" for file in texts if b"newmtl" not in texts[file]]
    return {
        "model.obj": b"mtllib model.mtl\n" + _MATERIAL_LIBRARY.sub(b"", text),
        "model.mtl": b"# Assimp refuses an empty library.\n" + b"".join(texts.values()),
    }


def _primitive(mesh: Json, materials: list[Material]) -> Primitive | None:
    if not mesh["indices"] or not mesh["POSITION"]:
        return None
    attributes = {
        name: np.frombuffer(mesh[name], np.float32).reshape(mesh["vertices"], -1)[:, :width]
        for name, width in _WIDTHS.items()
        if mesh[name]
    }
    triangles = np.frombuffer(mesh["indices"], np.uint32).reshape(-1, 3).astype(np.int64)
    if triangles.max() >= mesh["vertices"] or mesh["material"] >= len(materials):
        raise CorruptModel("a face names a vertex or a material that does not exist")
    if "COLOR_0" in attributes:
        # Editors leave unused colour layers black, and glTF would multiply the paint by them.
        colours = attributes.pop("COLOR_0")[:, :3]
        if colours.any() and BASE_COLOUR not in materials[mesh["material"]].textures:
            attributes["COLOR_0"] = colours
    return Primitive(attributes, triangles, materials[mesh["material"]])


class _TextureFinder:
    """Finds the images that a model's materials name, embedded or beside it."""

    def __init__(
        self, download: Download, model: str, embedded: dict[str, bytes], warnings: list[str]
    ) -> None:
        self._download, self._model, self._warnings = download, model, warnings
        self._embedded = {_file_name(path).casefold(): data for path, data in embedded.items()}
        self._pictures: dict[str, Picture | None] = {}

    def picture(self, reference: str) -> Picture | None:
        if reference not in self._pictures:
            self._pictures[reference] = None
            name = _file_name(reference)
            try:
                self._pictures[reference] = game_picture(name, self._read(reference))
            except UnusableImage as problem:
                self._warnings.append(f"the texture {name} {problem}, so it is left out")
        return self._pictures[reference]

    def with_opacity(self, colour: Picture | None, reference: str) -> Picture | None:
        """A colour map whose alpha is an opacity map. glTF has no other place for that."""
        opacity = self.picture(reference)
        return colour if opacity is None or opacity is colour else with_alpha(colour, opacity)

    def name_unused_maps(self, linked: dict[int, list[str]]) -> None:
        used = {paths[0] for kind, paths in linked.items() if paths and kind in _SLOTS}
        self._warnings += [
            f"the {_UNUSED_MAPS.get(kind, 'extra')} map {_file_name(path)} is left out"
            for kind, paths in linked.items()
            for path in paths
            if path not in used and kind != _OPACITY_MAP
        ]

    def link_colour_map(self, properties: Json, alone: bool) -> None:
        """Give a material the colour map that lies beside the model, if it names none itself."""
        linked = properties.setdefault("TEXTURES", {})
        if any(paths and _SLOTS.get(kind) == BASE_COLOUR for kind, paths in linked.items()):
            return
        material = _file_name(str(properties.get("NAME", "")))
        stem = posixpath.splitext(_file_name(self._model))[0]
        names = [f"{stem}_{material}", material, stem if alone else ""]
        if file := unlinked_colour_map(self._download, names, self._model):
            linked[_DIFFUSE_MAP] = [file]
            self._warnings.append(f"{material} names no texture, so it got {file} by its name")

    def _read(self, reference: str) -> bytes:
        embedded = self._embedded.get(_file_name(reference).casefold())
        return embedded or read_image_file(self._download, reference, self._model)


def _file_name(path: str) -> str:
    return posixpath.basename(path.replace("\\", "/"))


def _fraction(value: Any, default: float) -> float:
    usable = isinstance(value, int | float) and math.isfinite(value)
    return min(max(float(value), 0.0), 1.0) if usable else default


def _colour(value: Any, default: float) -> list[float]:
    channels = value[:3] if isinstance(value, list) and len(value) >= 3 else [default] * 3
    return [_fraction(channel, default) for channel in channels]


def _material(properties: Json, finder: _TextureFinder) -> Material:
    textures = {
        _SLOTS[kind]: Texture(picture)
        for kind, paths in properties.get("TEXTURES", {}).items()
        if kind in _SLOTS and paths and (picture := finder.picture(paths[0]))
    }
    base = textures.get(BASE_COLOUR)
    # In these formats a texture replaces the colour; in glTF it is multiplied by it.
    colour = [1.0] * 3 if base else _colour(properties.get("COLOR_DIFFUSE"), 0.8)
    finder.name_unused_maps(properties.get("TEXTURES", {}))
    for path in properties.get("TEXTURES", {}).get(_OPACITY_MAP, [])[:1]:
        if picture := finder.with_opacity(base and base.picture, path):
            base = textures[BASE_COLOUR] = Texture(picture)
    # Exporters disagree on which way opacity runs, and write 0 for solid paint.
    opacity = _fraction(properties.get("OPACITY"), 1.0) or 1.0
    shininess = properties.get("SHININESS")
    exponent = shininess if isinstance(shininess, float) and shininess > 0 else 0.0
    json: Json = {
        "name": str(properties.get("NAME", "")),
        # Editors show both sides of a face, so authors never see the ones that are flipped.
        "doubleSided": True,
        PBR: {
            "baseColorFactor": [*colour, opacity],
            "metallicFactor": 0.0,
            "roughnessFactor": max((2 / (exponent + 2)) ** 0.25, 0.3),
        },
    }
    glows = ("emissiveTexture",) in textures
    if any(emissive := [1.0] * 3 if glows else _colour(properties.get("COLOR_EMISSIVE"), 0.0)):
        json["emissiveFactor"] = emissive
    if opacity < 1 or (
        base and _OPACITY_MAP in properties["TEXTURES"] and _has_holes(base.picture)
    ):
        json["alphaMode"] = "BLEND" if opacity < 1 else "MASK"
    return Material(json, textures)


def _has_holes(picture: Picture) -> bool:
    return decode(picture.data, near_size=64).has_transparency_data
