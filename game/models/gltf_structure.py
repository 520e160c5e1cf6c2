"""What the game's glTF library demands of any model: indices, bounds, data and extensions."""

import re
import struct
from collections.abc import Iterator, Sized
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import Any

import msgspec

from ...base.gltf.schema import (
    COMPONENT_COUNTS,
    COMPONENT_FORMATS,
    Accessor,
    Gltf,
    GltfLight,
    GltfNode,
    Lights,
    LightUse,
)
from ...base.hints import quote
from ...base.source import Span
from ..codes import Code, Group
from ..codes.models import MODEL_ACCESSOR_BOUNDS, MODEL_STRUCTURE
from ..codes.package import TOO_LARGE_TO_CHECK
from ..limits import SCENE_OBJECTS
from ..problems import Problem

REEXPORT = "export it again as binary glTF (.glb), or run it through `skatemod import-kart`"
LIGHTS_EXTENSION = "KHR_lights_punctual"
MAY_BE_REQUIRED = frozenset(
    [
        LIGHTS_EXTENSION,
        "KHR_materials_unlit",
        "KHR_materials_emissive_strength",
        "KHR_materials_ior",
        "KHR_materials_transmission",
        "KHR_texture_transform",
    ]
)
MODEL_EXTENSION_REQUIRED = Group.MODEL.error(
    "model-extension-required",
    """A model requires a glTF extension that the game lacks.

    Draco, meshopt, quantised meshes and WebP or Basis textures are the usual ones;
    `skatemod import-kart` decodes them. A model may require only:

"""
    + "\n".join(f"    - `{name}`" for name in sorted(MAY_BE_REQUIRED)),
)
SUPPORTED = MAY_BE_REQUIRED | {"KHR_materials_volume"}
_MAX_FAULTS = 100
_ANIMATED = ("translation", "rotation", "scale", "weights")
_ATTRIBUTE = re.compile(r"POSITION|NORMAL|TANGENT|(COLOR|TEXCOORD|JOINTS|WEIGHTS)_[0-9]+|_.*")


def required_extension_problems(document: Any, path: str) -> list[Problem]:
    required = document.get("extensionsRequired") if isinstance(document, dict) else None
    return [
        Problem(
            MODEL_EXTENSION_REQUIRED,
            Span(path),
            f"the model requires {quote(name)}, which the game cannot load",
            f"turn compression and that feature off, and {REEXPORT}",
        )
        for name in (required[:_MAX_FAULTS] if isinstance(required, list) else ())
        if isinstance(name, str) and name not in MAY_BE_REQUIRED
    ]


def structure_problems(gltf: Gltf, binary_size: int, path: str) -> list[Problem]:
    def problems(code: Code, faults: Iterator[str]) -> list[Problem]:
        return [Problem(code, Span(path), f, REEXPORT) for f in islice(faults, _MAX_FAULTS)]

    return problems(MODEL_STRUCTURE, _dangling(gltf)) or [
        *_hierarchy_problems(gltf, Span(path)),
        *problems(MODEL_STRUCTURE, _malformed(gltf)),
        *problems(MODEL_ACCESSOR_BOUNDS, _unbounded(gltf)),
        *problems(MODEL_ACCESSOR_BOUNDS, _overrunning(gltf, binary_size)),
    ]


def lights_of(gltf: Gltf) -> list[GltfLight]:
    found = (gltf.extensions or {}).get(LIGHTS_EXTENSION)
    return [] if found is None else msgspec.convert(found, Lights).lights


def light_index(node: GltfNode) -> int | None:
    found = (node.extensions or {}).get(LIGHTS_EXTENSION)
    return None if found is None else msgspec.convert(found, LightUse).light


def element_size(accessor: Accessor) -> int:
    component = struct.calcsize(COMPONENT_FORMATS[accessor.component_type])
    return component * COMPONENT_COUNTS[accessor.type]


def _links(gltf: Gltf) -> Iterator[tuple[str, str, Sized, list[int | None] | list[int]]]:
    """Every reference by index: who refers, to what kind of thing, its table, and the indices."""
    yield "the file", "scene", gltf.scenes, [gltf.scene]
    for n, scene in enumerate(gltf.scenes):
        yield f"scenes[{n}]", "node", gltf.nodes, scene.nodes
    lights = lights_of(gltf)
    for n, node in enumerate(gltf.nodes):
        owner = f"nodes[{n}]"
        yield owner, "node", gltf.nodes, node.children or []
        yield owner, "mesh", gltf.meshes, [node.mesh]
        yield owner, "camera", gltf.cameras, [node.camera]
        yield owner, "skin", gltf.skins, [node.skin]
        yield owner, "light", lights, [light_index(node)]
    for n, mesh in enumerate(gltf.meshes):
        for primitive in mesh.primitives:
            tables = (primitive.attributes, *(primitive.targets or ()))
            used = [primitive.indices, *(index for table in tables for index in table.values())]
            yield f"meshes[{n}]", "accessor", gltf.accessors, used
            yield f"meshes[{n}]", "material", gltf.materials, [primitive.material]
    for n, accessor in enumerate(gltf.accessors):
        sparse = (accessor.sparse.indices, accessor.sparse.values) if accessor.sparse else ()
        views = [part.buffer_view for part in (accessor, *sparse)]
        yield f"accessors[{n}]", "bufferView", gltf.buffer_views, views
    for n, view in enumerate(gltf.buffer_views):
        yield f"bufferViews[{n}]", "buffer", gltf.buffers, [view.buffer]
    for n, image in enumerate(gltf.images):
        yield f"images[{n}]", "bufferView", gltf.buffer_views, [image.buffer_view]
    for n, texture in enumerate(gltf.textures):
        yield f"textures[{n}]", "image", gltf.images, [texture.source]
        yield f"textures[{n}]", "sampler", gltf.samplers, [texture.sampler]
    for n, material in enumerate(gltf.materials):
        yield (
            f"materials[{n}]",
            "texture",
            gltf.textures,
            [use.index for use in material.textures()],
        )
    for n, skin in enumerate(gltf.skins):
        yield f"skins[{n}]", "node", gltf.nodes, [skin.skeleton, *skin.joints]
        yield f"skins[{n}]", "accessor", gltf.accessors, [skin.inverse_bind_matrices]
    for n, animation in enumerate(gltf.animations):
        for channel in animation.channels:
            yield f"animations[{n}]", "node", gltf.nodes, [channel.target.node]
            yield f"animations[{n}]", "sampler", animation.samplers, [channel.sampler]
        for sampler in animation.samplers:
            yield f"animations[{n}]", "accessor", gltf.accessors, [sampler.input, sampler.output]


def _dangling(gltf: Gltf) -> Iterator[str]:
    try:
        for owner, noun, table, indices in _links(gltf):
            for index in indices:
                if index is not None and index >= len(table):
                    yield f"{owner} refers to {noun} {index}, which does not exist"
    except msgspec.ValidationError as error:
        yield f"the model's {LIGHTS_EXTENSION} data is not valid: {error}"


def _hierarchy_problems(gltf: Gltf, span: Span) -> Iterator[Problem]:
    children = {n: node.children or () for n, node in enumerate(gltf.nodes)}
    # A child that several nodes share is spawned for each, so a small file can be endless.
    objects: dict[int, int] = {}
    try:
        for n in TopologicalSorter(children).static_order():
            mesh = gltf.nodes[n].mesh
            own = 1 + (0 if mesh is None else len(gltf.meshes[mesh].primitives))
            objects[n] = min(own + sum(objects[child] for child in children[n]), SCENE_OBJECTS + 1)
    except CycleError as cycle:
        message = f"nodes[{cycle.args[1][0]}] is its own ancestor"
        yield Problem(MODEL_STRUCTURE, span, message, REEXPORT)
        return
    if sum(objects[n] for scene in gltf.scenes[:1] for n in scene.nodes) > SCENE_OBJECTS:
        message = f"the model's scene has more than {SCENE_OBJECTS:,} nodes and primitives"
        yield Problem(TOO_LARGE_TO_CHECK, span, message, "join its objects into fewer")


def _malformed(gltf: Gltf) -> Iterator[str]:
    for n, accessor in enumerate(gltf.accessors):
        if accessor.buffer_view is None and accessor.sparse is None:
            yield f"accessors[{n}] has no data: neither bufferView nor sparse"
    for n, mesh in enumerate(gltf.meshes):
        if any("POSITION" not in primitive.attributes for primitive in mesh.primitives):
            yield f"meshes[{n}] has a primitive without POSITION"
        for name in sorted({name for part in mesh.primitives for name in part.attributes}):
            if not _ATTRIBUTE.fullmatch(name):
                yield f"meshes[{n}] has the custom attribute {quote(name)}, with no `_` in front"
    for n, image in enumerate(gltf.images):
        if image.buffer_view is None and image.uri is None:
            yield f"images[{n}] has no data"
    for n, texture in enumerate(gltf.textures):
        if texture.source is None:
            yield f"textures[{n}] has no `source`"
    for n, view in enumerate(gltf.buffer_views):
        if view.byte_stride is not None and not 4 <= view.byte_stride <= 252:
            yield f"bufferViews[{n}] has a byteStride outside 4 to 252"
    for n, animation in enumerate(gltf.animations):
        if any(c.target.node is None or c.target.path not in _ANIMATED for c in animation.channels):
            yield f"animations[{n}] has a target that is not a node's {', '.join(_ANIMATED)}"


def position_accessors(gltf: Gltf) -> list[int]:
    attributes = (primitive.attributes for mesh in gltf.meshes for primitive in mesh.primitives)
    return sorted({table["POSITION"] for table in attributes if "POSITION" in table})


def _unbounded(gltf: Gltf) -> Iterator[str]:
    for n in position_accessors(gltf):
        try:
            for bound in (gltf.accessors[n].min, gltf.accessors[n].max):
                msgspec.convert(bound, tuple[float, float, float])
        except msgspec.ValidationError:
            yield f"accessors[{n}] is a POSITION, and needs min and max of three numbers each"


def _overrunning(gltf: Gltf, binary_size: int) -> Iterator[str]:
    for n, view in enumerate(gltf.buffer_views):
        buffer = gltf.buffers[view.buffer]
        size = binary_size if buffer.uri is None else buffer.byte_length
        if (view.byte_offset or 0) + view.byte_length > size:
            yield f"bufferViews[{n}] reaches past the {size:,} bytes of binary data"
    for n, accessor in enumerate(gltf.accessors):
        if accessor.buffer_view is not None:
            view, size = gltf.buffer_views[accessor.buffer_view], element_size(accessor)
            last = (accessor.byte_offset or 0) + (accessor.count - 1) * (view.byte_stride or size)
            if last + size > view.byte_length:
                yield f"accessors[{n}] reaches past the end of its bufferView"
