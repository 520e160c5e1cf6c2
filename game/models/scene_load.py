"""What makes the game's renderer fail to load a structurally valid model."""

from collections.abc import Iterator

from ...base.gltf.schema import FLOAT, TRIANGLES, Gltf, GltfPrimitive
from ...base.hints import quote
from ...base.source import Span
from ..codes.models import MODEL_IMAGE, MODEL_PRIMITIVE_MODE, MODEL_SCENE, MODEL_VERTEX_TYPE
from ..problems import Problem
from .glb import Glb
from .gltf_structure import REEXPORT
from .png import image_damage

_UNLOADABLE_MODES = {2: "a line loop", 6: "a triangle fan"}
_INDEX_TYPES = (5121, 5123, 5125)
_DECODERS = {
    "image/png": "PNG",
    "image/jpeg": "JPEG",
    "image/ktx2": "KTX2",
    "image/vnd.radiance": "Radiance",
}
_USE_PNG = f"save the model's textures as PNG, and {REEXPORT}"


def load_problems(glb: Glb, path: str) -> Iterator[Problem]:
    span = Span(path)
    if not glb.gltf.scenes:
        yield Problem(MODEL_SCENE, span, "the model has no scene 0 for the game to show", REEXPORT)
    for n, mesh in enumerate(glb.gltf.meshes):
        for mode in sorted({part.mode for part in mesh.primitives} & _UNLOADABLE_MODES.keys()):
            message = f"meshes[{n}] is drawn as {_UNLOADABLE_MODES[mode]}, which cannot be loaded"
            yield Problem(MODEL_PRIMITIVE_MODE, span, message, "triangulate it and export again")
        for fault, fatal in sorted(
            {f for part in mesh.primitives for f in _wrong_types(glb.gltf, part)}
        ):
            yield Problem(MODEL_VERTEX_TYPE, span, f"meshes[{n}] {fault}", REEXPORT, (), fatal)
    yield from _image_problems(glb, span)


def _wrong_types(gltf: Gltf, primitive: GltfPrimitive) -> Iterator[tuple[str, bool]]:
    """Each accessor of the wrong type, as a phrase, and whether it ends the load."""
    indices = primitive.indices
    if indices is not None and gltf.accessors[indices].component_type not in _INDEX_TYPES:
        yield "has indices that are not unsigned integers", True
    positions = gltf.accessors[primitive.attributes["POSITION"]]
    if (positions.component_type, positions.type) != (FLOAT, "VEC3"):
        # The loader drops such positions, and then fails only if it needs them to make normals.
        makes_normals = primitive.mode == TRIANGLES and "NORMAL" not in primitive.attributes
        yield "has positions that are not three floats each, so it cannot be drawn", makes_normals


def _image_problems(glb: Glb, span: Span) -> Iterator[Problem]:
    # Images that overlap could otherwise make us read the same bytes thousands of times.
    unread = len(glb.binary)
    for n in sorted({texture.source or 0 for texture in glb.gltf.textures}):
        image = glb.gltf.images[n]
        if image.buffer_view is None:
            continue
        if image.mime_type is None:
            yield Problem(MODEL_IMAGE, span, f"images[{n}] has no mimeType", _USE_PNG)
            continue
        view = glb.gltf.buffer_views[image.buffer_view]
        data = glb.binary[view.byte_offset or 0 :][: view.byte_length]
        kind = _DECODERS.get(image.mime_type.lower())
        fault = None
        if kind is None:
            fault = f"is {quote(image.mime_type)}, which the game cannot decode"
        elif unread > 0:
            unread -= len(data)
            fault = image_damage(data, kind)
        if fault:
            # The loader gives up on a bad image only when the model has a single texture.
            fatal = len(glb.gltf.textures) == 1
            outcome = "" if fatal else "; the model may never become ready"
            yield Problem(MODEL_IMAGE, span, f"images[{n}] {fault}{outcome}", _USE_PNG, (), fatal)
        elif kind not in ("PNG", "JPEG"):
            message = f"images[{n}] is {kind}, which core glTF does not allow, and may not load"
            yield Problem(MODEL_IMAGE, span, message, _USE_PNG, fatal=False)
