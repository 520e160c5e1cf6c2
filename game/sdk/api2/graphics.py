"""`sdk.graphics` and `sdk.assets`: meshes, mesh buffers and lights."""

import math
import re
from dataclasses import replace

from ...limits import PATH_BYTES
from ..common import BOOLEAN, FRACTION, KEY, RGB, TEXT, file_param, within
from ..model import CommandSpec, Immediate, SdkFunction
from ..spec.base import Constraint
from ..spec.lists import ListOf, Vector
from ..spec.scalars import Choice, Key, Number, Text
from ..spec.tables import Field, Table, rule
from ..wrappers import (
    command,
    copied_fields,
    flattened,
    forwards,
    if_filled,
    options,
    param,
    queues,
    truthy,
)
from .mesh_data import APPENDED, WRITTEN, repacked
from .values import (
    BODY_OR_POSITION,
    BOUND_BODY,
    DIRECTION,
    EMITTER,
    LOCAL_POSITION,
    LOCAL_ROTATION,
    NODE,
    ONES,
    UNIT_SCALE,
    glb_path,
    media_path,
)

_MESH_KEY = replace(KEY, doc="The mesh's key.")
_BUFFER_KEY = replace(KEY, doc="The buffer's key.")
_NODE = Field("node", NODE, "The name of a node in the mesh's model.")
_VISIBLE = Field("visible", BOOLEAN, "False hides it.", True)
_POSE = (LOCAL_POSITION, LOCAL_ROTATION, replace(UNIT_SCALE, default=None))

_MESH = command(
    "graphics_mesh",
    "Shows a model or a 1 m cube, replacing the mesh with that key. A mod can have 64.",
    _MESH_KEY,
    Field("path", glb_path(least=0), "The model; empty for a cube.", ""),
    BOUND_BODY,
    LOCAL_POSITION,
    LOCAL_ROTATION,
    UNIT_SCALE,
    Field("color", RGB, "The cube's colour; a model keeps its own.", (0.85, 0.85, 0.9)),
    Field("opacity", FRACTION, "1 is solid.", 1),
    _VISIBLE,
    Field("deform_nodes", ListOf(NODE, 0, 64), "Nodes that follow the body's dents.", ()),
)
_TRANSFORM = command(
    "graphics_transform",
    "Moves a mesh. What is left out stays as it is.",
    _MESH_KEY,
    Field("options", Table("MeshTransform", *_POSE), "The new pose."),
)
_NODE_POSE = Table(
    "NodeTransform",
    *(replace(field, doc=f"The node's {field.name}.") for field in _POSE),
    Field("linear_velocity", Vector(within(1000)), "Keeps it moving between calls.", None),
    Field("angular_velocity", Vector(within(10_000)), "Keeps it turning between calls.", None),
    Field("relative", BOOLEAN, "False replaces the model's own pose instead of adding.", None),
)
_POSE_NODE = command(
    "graphics_node",
    "Moves one node of a mesh's model. A mesh can have 64 moved nodes.",
    _MESH_KEY,
    _NODE,
    Field("options", _NODE_POSE, "The new pose."),
)
_RESET_NODE = command(
    "graphics_reset_node", "Gives a node its own pose back.", _MESH_KEY, _NODE, clears=True
)
_VISIBILITY = command(
    "graphics_visibility", "Shows or hides a mesh.", _MESH_KEY, Field("visible", BOOLEAN, "Shown.")
)
_REMOVE = command(
    "graphics_remove", "Removes the mesh, buffer and light with that key.", KEY, clears=True
)
_BUFFER_OPTIONS = Table(
    "MeshBufferOptions",
    BOUND_BODY,
    LOCAL_POSITION,
    LOCAL_ROTATION,
    UNIT_SCALE,
    Field("blend", BOOLEAN, "Lets alpha make it see-through.", True),
    Field("unlit", BOOLEAN, "Ignores the scene's lights.", True),
    _VISIBLE,
    Field("depth_bias", within(10), "Draws it in front of surfaces at the same depth.", 0),
    Field("texture", media_path("png"), "An image of at most 2048 by 2048 and 4 MiB.", None),
    Field("capture", Key(), "A camera capture to show instead of a texture.", None),
    Field("tint", RGB, "Multiplies its colours.", ONES),
    rules=(
        rule(
            "a buffer shows a texture or a capture, and not both",
            "capture texture",
            lambda capture, texture: capture is None or texture is None,
        ),
    ),
)
_BUFFER = command(
    "graphics_mesh_buffer",
    "Creates an empty mesh for the mod's own triangles. A mod can have 32.",
    _BUFFER_KEY,
    Field("options", _BUFFER_OPTIONS, "How it is drawn."),
)
_WRITE = command(
    "graphics_mesh_buffer_write",
    "Replaces a buffer's geometry.",
    _BUFFER_KEY,
    Field("data", WRITTEN, "The geometry."),
)
_APPEND = command(
    "graphics_mesh_buffer_append",
    "Adds geometry to a buffer.",
    _BUFFER_KEY,
    Field("data", APPENDED, "The geometry."),
    checked_by_handler=True,
)
_LIGHT_OPTIONS = Table(
    "LightOptions",
    Field("kind", Choice("point", "spot", variant=True), "All around, or a cone.", "point"),
    *EMITTER,
    Field("direction", DIRECTION, "Where a spot points; else along -Z.", None),
    Field("color", RGB, "Red, green and blue.", ONES),
    Field("intensity", Number(0, 1e6), "How bright it is.", 1000),
    Field("range", Number(0.1, 200), "How far it reaches, in metres.", 10),
    Field("inner_angle", Number(0, math.pi / 2), "Radians of a spot at full strength.", 0.4),
    Field("outer_angle", Number(0, math.pi), "Radians at which it has faded out.", 0.7),
    rules=(
        BODY_OR_POSITION,
        rule(
            "outer_angle, given or not, is at least inner_angle",
            "outer_angle inner_angle",
            lambda outer, inner: outer >= inner,
        ),
    ),
)
_LIGHT = command(
    "graphics_light",
    "Adds a light, replacing the one with that key. A mod can have 16.",
    KEY,
    Field("options", _LIGHT_OPTIONS, "The light."),
)
_LISTED_MODEL = Constraint(
    Text(role=".glb"),
    "the path of a .glb file from the mod's folder, without .. : or backslashes",
    lambda path: (
        len(path.encode()) <= PATH_BYTES
        and path.lower().endswith(".glb")
        and not re.search(r"\.\.|[\\:]", path)
    ),
    "invalid GLB path",
)
_OBJECTS = Table(
    "ModelObjects",
    Field("nodes", ListOf(TEXT), "The node names, sorted."),
    Field("meshes", ListOf(TEXT), "The mesh names, sorted."),
)


def _geometry_function(name: str, target: CommandSpec, table: Table) -> SdkFunction:
    return queues(name, target, "key", param(target.table.fields["data"], spec=repacked(table)))


COMMANDS = (
    *(_MESH, _TRANSFORM, _POSE_NODE, _RESET_NODE, _VISIBILITY, _REMOVE),
    *(_BUFFER, _WRITE, _APPEND, _LIGHT),
)
FUNCTIONS = (
    queues(
        "graphics.mesh",
        _MESH,
        "key",
        flattened(
            _MESH, "options", "MeshOptions", _MESH.table.changed(deform_nodes={"adapt": if_filled})
        ),
    ),
    queues(
        "graphics.set_transform",
        _TRANSFORM,
        "key",
        param(_TRANSFORM.table.fields["options"], default={}),
    ),
    queues("graphics.node_transform", _POSE_NODE, "key", "node", options(_NODE_POSE)),
    forwards("graphics.reset_node", _RESET_NODE),
    queues(
        "graphics.set_visible",
        _VISIBILITY,
        "key",
        truthy(_VISIBILITY.table.fields["visible"]),
    ),
    forwards("graphics.remove", _REMOVE),
    queues("graphics.mesh_buffer", _BUFFER, "key", options(copied_fields(_BUFFER_OPTIONS))),
    _geometry_function("graphics.mesh_buffer_write", _WRITE, WRITTEN),
    _geometry_function("graphics.mesh_buffer_append", _APPEND, APPENDED),
    queues("graphics.light", _LIGHT, "key", options(copied_fields(_LIGHT_OPTIONS))),
    SdkFunction(
        "assets.objects",
        "The names in one of the mod's GLB files.",
        (file_param(_LISTED_MODEL),),
        Immediate(),
        _OBJECTS,
    ),
)
