"""The rules that the readers of models report."""

from ...game.models.gltf_structure import MAY_BE_REQUIRED
from ..rules import Group, Severity, rule

rule(
    "model-container",
    Severity.ERROR,
    Group.MODEL,
    """A model is not a sound GLB version 2.

    It may be cut short, a text `.gltf` or an FBX under another name, or a Git LFS pointer. Its JSON
    may be padded only with spaces. This and the other model errors are warnings for a model that
    API 2 only draws, as the mod goes on without it.
    """,
)
NOT_EMBEDDED = rule(
    "model-not-embedded",
    Severity.ERROR,
    Group.MODEL,
    """A buffer or an image of a model has a `uri`.

    A vehicle's model must keep everything in its binary chunk; even a `data:` URI is refused.
    `skatemod import-kart` embeds it all. For a model that API 2 only draws, this is a warning, and
    only where the file that the `uri` names is not in the mod.
    """,
)
rule(
    "model-structure",
    Severity.ERROR,
    Group.MODEL,
    """A model is not valid glTF.

    An index points at nothing, nodes form a cycle, or a required field is absent or of the wrong
    type. Export the model again.
    """,
)
ACCESSOR_BOUNDS = rule(
    "model-accessor-bounds",
    Severity.ERROR,
    Group.MODEL,
    """A model's vertex data lacks its bounds, or lies outside them.

    `POSITION` needs `min` and `max`, and all data must lie inside the binary chunk. Bounds that do
    not enclose the vertices, and indices past the last vertex, are warnings: parts can vanish.
    """,
)
rule(
    "model-extension-required",
    Severity.ERROR,
    Group.MODEL,
    """A model requires a glTF extension that the game lacks.

    Draco, meshopt, quantised meshes and WebP or Basis textures are the usual ones;
    `skatemod import-kart` decodes them. A model may require only:

"""
    + "\n".join(f"    - `{name}`" for name in sorted(MAY_BE_REQUIRED)),
)
MODEL_SCENE = rule(
    "model-scene",
    Severity.ERROR,
    Group.MODEL,
    """A model has no scene 0, or its content is in another scene.

    The game always shows scene 0 and ignores the file's default. No scene is an error; an empty
    scene 0, or another default, is a warning. Export only the scene that you want.
    """,
)
rule(
    "model-primitive-mode",
    Severity.ERROR,
    Group.MODEL,
    """A mesh is drawn as a line loop or a triangle fan.

    The game loads points, lines, line strips, triangles and triangle strips.
    """,
)
rule(
    "model-vertex-type",
    Severity.ERROR,
    Group.MODEL,
    """A mesh's positions are not floats, or its indices are not unsigned integers.

    Tools that shrink a model do this: turn quantisation off. Where the mesh has normals, wrong
    positions are a warning, as the model loads without that mesh.
    """,
)
rule(
    "model-image",
    Severity.ERROR,
    Group.MODEL,
    """A model's texture cannot be decoded.

    Use PNG. WebP, Basis, DDS, BMP, GIF, TGA and TIFF never load, nor does an image without a
    `mimeType`. With several textures a bad one is a warning, as the load goes on.
    """,
)
