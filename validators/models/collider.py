"""Whether the game can cut a physics shape from a model."""

from ...game.errors import Refusal
from ...game.package.files import PackageFiles
from ..rules import Group, Severity, rule
from ..script import ColliderShape

COLLIDER = rule(
    "model-collider",
    Severity.ERROR,
    Group.MODEL,
    """The game cannot make a collider from this part of a model.

    A `mesh` shape needs four distinct points. A `model` shape needs embedded triangles that are
    not all in one plane, not skinned, and not too many. Give the collider a simple mesh of its
    own, and name it in `object`. Where the Lua computes the scale, this is a warning.
    """,
)


def collider_refusal(files: PackageFiles, path: str, shape: ColliderShape) -> Refusal | None:
    from ...game.models.colliders import mesh_hull, model_triangles
    from ...game.models.geometry import Scene

    try:
        if shape.type == "mesh":
            mesh_hull(Scene(files, path), shape.object)
        else:
            model_triangles(Scene(files, path), shape.object, shape.scale or (1, 1, 1))
    except Refusal as refusal:
        return Refusal(refusal.text, refusal.help)
    return None
