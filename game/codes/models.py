"""The codes about GLB models."""

from . import Group

MODEL_CONTAINER = Group.MODEL.error(
    "model-container",
    """A model is not a sound GLB version 2.

    It may be cut short, a text `.gltf` or an FBX under another name, or a Git LFS pointer. Its JSON
    may be padded only with spaces. This and the other model errors are warnings for a model that
    API 2 only draws, as the mod goes on without it.
    """,
)
MODEL_NOT_EMBEDDED = Group.MODEL.error(
    "model-not-embedded",
    """A buffer or an image of a model has a `uri`.

    A vehicle's model must keep everything in its binary chunk; even a `data:` URI is refused.
    `skatemod import-kart` embeds it all. For a model that API 2 only draws, this is a warning, and
    only where the file that the `uri` names is not in the mod.
    """,
)
MODEL_STRUCTURE = Group.MODEL.error(
    "model-structure",
    """A model is not valid glTF.

    An index points at nothing, nodes form a cycle, or a required field is absent or of the wrong
    type. Export the model again.
    """,
)
MODEL_ACCESSOR_BOUNDS = Group.MODEL.error(
    "model-accessor-bounds",
    """A model's vertex data lacks its bounds, or lies outside them.

    `POSITION` needs `min` and `max`, and all data must lie inside the binary chunk. Bounds that do
    not enclose the vertices, and indices past the last vertex, are warnings: parts can vanish.
    """,
)
MODEL_SCENE = Group.MODEL.error(
    "model-scene",
    """A model has no scene 0, or its content is in another scene.

    The game always shows scene 0 and ignores the file's default. No scene is an error; an empty
    scene 0, or another default, is a warning. Export only the scene that you want.
    """,
)
MODEL_PRIMITIVE_MODE = Group.MODEL.error(
    "model-primitive-mode",
    """A mesh is drawn as a line loop or a triangle fan.

    The game loads points, lines, line strips, triangles and triangle strips.
    """,
)
MODEL_VERTEX_TYPE = Group.MODEL.error(
    "model-vertex-type",
    """A mesh's positions are not floats, or its indices are not unsigned integers.

    Tools that shrink a model do this: turn quantisation off. Where the mesh has normals, wrong
    positions are a warning, as the model loads without that mesh.
    """,
)
MODEL_IMAGE = Group.MODEL.error(
    "model-image",
    """A model's texture cannot be decoded.

    Use PNG. WebP, Basis, DDS, BMP, GIF, TGA and TIFF never load, nor does an image without a
    `mimeType`. With several textures a bad one is a warning, as the load goes on.
    """,
)
MODEL_COLLIDER = Group.MODEL.error(
    "model-collider",
    """The game cannot make a collider from this part of a model.

    A `mesh` shape needs four distinct points. A `model` shape needs embedded triangles that are
    not all in one plane, not skinned, and not too many. Give the collider a simple mesh of its
    own, and name it in `object`. Where the Lua computes the scale, this is a warning.
    """,
)
MODEL_NODE_MISSING = Group.MODEL.warning(
    "model-node-missing",
    """A name matches nothing in the model.

    Names match exactly, letter case too, and only in scene 0. A wheel or a node override then
    does nothing. For a collider's `object` it is an error.
    """,
)
