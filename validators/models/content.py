"""Rules about a model that loads, but does not show as its author meant."""

import struct
from array import array
from collections.abc import Iterator

from ...base.gltf.nodes import PlacedNode
from ...base.gltf.schema import (
    COMPONENT_FORMATS,
    Accessor,
    GltfMaterial,
    TextureTransform,
    TextureUse,
)
from ...base.hints import did_you_mean, listing, quote
from ...base.source import Span
from ...game.builds import API1, Build
from ...game.codes import Diagnostic, Group, Severity
from ...game.codes.models import MODEL_ACCESSOR_BOUNDS, MODEL_NODE_MISSING, MODEL_SCENE
from ...game.limits import KIB
from ...game.models.glb import Glb
from ...game.models.gltf_structure import (
    REEXPORT,
    SUPPORTED,
    element_size,
    light_index,
    position_accessors,
)
from ...game.models.scene import spawned_names
from ..findings import FileReference

_SCANNED_WITHOUT_NUMPY = 256 * KIB

MODEL_CAMERA = Group.MODEL.warning(
    "model-camera",
    """A model holds a camera or a light.

    The game spawns them with the model: the camera takes over the view, and the light shines on
    the map. Untick cameras and lights when you export.
    """,
)
MODEL_EXTENSION_IGNORED = Group.MODEL.warning(
    "model-extension-ignored",
    """A model uses a glTF extension that the game ignores.

    It loads, but without that feature: a specular-glossiness material turns white, and instances
    vanish. Extensions that only add a sheen or a coat to a material are notes.
    """,
)
MODEL_TEXTURE_MISDRAWN = Group.MODEL.warning(
    "model-texture-misdrawn",
    """A material maps a texture in a way that the game draws wrongly.

    The game loads only `TEXCOORD_0` and `TEXCOORD_1`, and applies the base colour's texture
    transform to all of the material's textures. `import-kart` and `import-prop` mend both.
    """,
)
MODEL_JPEG = Group.MODEL.note(
    "model-jpeg",
    """A model has JPEG textures, and the mod is checked for `api1`.

    The first release with vehicles has no JPEG decoder. Every later one has.
    """,
)


def check_content(
    glb: Glb, placed: list[PlacedNode], path: str, build: Build
) -> Iterator[Diagnostic]:
    gltf, span = glb.gltf, Span(path)
    one_scene = "export only the scene that you want"
    if gltf.scene:
        message = f"the model's default is scene {gltf.scene}, but the game shows scene 0"
        yield MODEL_SCENE.at(span, message, one_scene, severity=Severity.WARNING)
    elif gltf.scenes and all(item.node.mesh is None for item in placed):
        message = "scene 0 of the model has no mesh, so nothing shows"
        yield MODEL_SCENE.at(span, message, one_scene, severity=Severity.WARNING)
    for what, names in (
        ("camera", [item.name for item in placed if item.node.camera is not None]),
        ("light", [item.name for item in placed if light_index(item.node) is not None]),
    ):
        if names:
            message = f"the model has a {what}, which the game spawns with it: {listing(names, 4)}"
            yield MODEL_CAMERA.at(span, message, f"export it without {what}s")
    for name in sorted({*gltf.extensions_used} - {*gltf.extensions_required} - SUPPORTED):
        drastic = name in ("KHR_materials_pbrSpecularGlossiness", "EXT_mesh_gpu_instancing")
        severity = Severity.WARNING if drastic else Severity.NOTE
        message = f"the game ignores the model's {quote(name)}"
        yield MODEL_EXTENSION_IGNORED.at(
            span, message, "export without it to see what players see", (), severity
        )
    if build == API1 and any(image.mime_type == "image/jpeg" for image in gltf.images):
        message = "the model has JPEG textures, which the very first vehicle build cannot decode"
        yield MODEL_JPEG.at(span, message, "use PNG if the mod has to run on that build too")
    for index, material in enumerate(gltf.materials):
        if fault := _mapping_fault(material):
            message = f"the material {quote(material.name or str(index))} {fault}"
            yield MODEL_TEXTURE_MISDRAWN.at(span, message, "bake the mapping into UV set 0 or 1")
    for fault in _data_faults(glb):
        yield MODEL_ACCESSOR_BOUNDS.at(span, fault, REEXPORT, severity=Severity.WARNING)


def check_named_nodes(
    glb: Glb, placed: list[PlacedNode], reference: FileReference
) -> Iterator[Diagnostic]:
    for wanted, names, severity in (
        (reference.nodes, spawned_names(glb.gltf, placed), Severity.WARNING),
        (reference.required_nodes, [*glb.node_names(), *glb.mesh_names()], Severity.ERROR),
    ):
        for name, span in wanted:
            if name and name not in names:
                yield node_missing(name, span, reference.path, list(names), severity)


def node_missing(
    name: str, span: Span, model: str, names: list[str], severity: Severity = Severity.WARNING
) -> Diagnostic:
    help = did_you_mean(name, names[:2000], f"it has: {listing(names)}")
    return MODEL_NODE_MISSING.at(
        span, f"{model} has no node called {quote(name)}", help, (), severity
    )


def _mapping_fault(material: GltfMaterial) -> str | None:
    def transform(use: TextureUse | None) -> TextureTransform:
        return (use and use.extensions and use.extensions.transform) or TextureTransform()

    drawn = transform(material.pbr_metallic_roughness.base_color_texture)
    for use in material.textures():
        own = transform(use)
        if use.tex_coord > 1:
            return f"uses UV set {use.tex_coord}, which the game does not load"
        if own.tex_coord not in (None, use.tex_coord):
            return "names a UV set in a texture transform, where the game ignores it"
        if (own.offset, own.rotation, own.scale) != (drawn.offset, drawn.rotation, drawn.scale):
            return "has texture transforms that differ, but the game uses the base colour's for all"
    return None


def _data_faults(glb: Glb) -> Iterator[str]:
    gltf = glb.gltf
    # Accessors that overlap could otherwise make us read the same bytes thousands of times.
    unread = 2 * len(glb.binary)
    for index in position_accessors(gltf):
        accessor = gltf.accessors[index]
        unread -= accessor.count * element_size(accessor)
        if unread >= 0 and accessor.component_type == 5126 and accessor.type == "VEC3":
            slack = 1e-3 * max(map(abs, (*accessor.min, *accessor.max))) + 1e-6
            for axis, (low, high) in enumerate(_ranges(glb, accessor, 3)):
                if low < accessor.min[axis] - slack or high > accessor.max[axis] + slack:
                    yield f"accessors[{index}] has vertices outside its min and max"
                    break
    for n, mesh in enumerate(gltf.meshes):
        for primitive in (p for p in mesh.primitives if p.indices is not None):
            accessor = gltf.accessors[primitive.indices or 0]
            vertices = gltf.accessors[primitive.attributes["POSITION"]].count
            unread -= accessor.count * element_size(accessor)
            if unread >= 0 and any(high >= vertices for _, high in _ranges(glb, accessor, 1)):
                yield f"meshes[{n}] has an index past its {vertices:,} vertices"


def _ranges(glb: Glb, accessor: Accessor, components: int) -> Iterator[tuple[float, float]]:
    """The lowest and highest value of each component, where the data is stored plainly."""
    if accessor.buffer_view is None or accessor.sparse or not accessor.count:
        return
    view = glb.gltf.buffer_views[accessor.buffer_view]
    if glb.gltf.buffers[view.buffer].uri is not None:
        return
    code = COMPONENT_FORMATS[accessor.component_type]
    size = element_size(accessor)
    stride = view.byte_stride or size
    start = (view.byte_offset or 0) + (accessor.byte_offset or 0)
    data = glb.binary[start : start + (accessor.count - 1) * stride + size]
    yield from _column_ranges(data, code, stride, accessor.count, components)


def _column_ranges(
    data: memoryview, code: str, stride: int, count: int, components: int
) -> Iterator[tuple[float, float]]:
    width = struct.calcsize(code)
    # numpy takes longer to import than a small model takes to scan without it.
    if len(data) < _SCANNED_WITHOUT_NUMPY and stride % width == 0:
        values = array(code, bytes(data))
        for component in range(components):
            column = values[component :: stride // width]
            yield min(column), max(column)
        return
    import numpy as np

    for component in range(components):
        column = np.ndarray(count, "<" + code, data, component * width, (stride,))
        yield float(column.min()), float(column.max())
