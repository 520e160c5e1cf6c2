"""The geometry that the game takes from a GLB for the shapes `mesh` and `model`."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ...base.geometry.shapes import Hull, TriangleMesh
from ...base.geometry.triangles import face_normals, welded
from ...base.geometry.vectors import NO_TRANSFORM, ZERO, Affine, Vec3, affine_from, sub
from ...base.gltf.document import triangle_list
from ...base.gltf.nodes import local_transform, walk
from ...base.gltf.schema import FAN, STRIP, TRIANGLES, GltfMesh, GltfPrimitive
from ...base.hints import did_you_mean, listing
from ..errors import Refusal
from .geometry import PackagedModel
from .gltf_structure import REEXPORT

MAX_VERTICES = 65_536
MAX_TRIANGLES = 131_072
MAX_NODES = 4096
MAX_DEPTH = 128
MAX_COORDINATE_M = 1000
MAX_HULL_POINTS = 256
_ALL_POINTS_READ = 1024
_SAME_POINT_M = 1e-4
_THINNEST_M = 1e-4
_SIMPLIFY = "give the collider a simpler mesh of its own, and name it in `object`"


def mesh_hull(model: PackagedModel, name: str) -> Hull:
    """At most 256 points of a node or a mesh, about the node's own origin."""
    if ".." in name:
        raise Refusal("invalid GLB object name", "rename the object so that it has no `..`")
    model.load_images(f"GLB load {model.name}")
    read: list[np.ndarray] = []
    total = 0
    for mesh, transform in _named_meshes(model, name):
        for primitive in mesh.primitives:
            points = model.positions(primitive, transform)
            number = np.arange(len(points))
            points = points[(total + number <= _ALL_POINTS_READ) | (number % 4 == 0)]
            read.append(points[np.isfinite(points).all(axis=1)][: MAX_VERTICES - total])
            total += len(read[-1])
        if total == MAX_VERTICES:
            break
    points = _distinct([(x, y, z) for part in read for x, y, z in part.tolist()])
    if len(points) > MAX_HULL_POINTS:
        extremes = [pick(points, key=lambda p: p[n]) for n in range(3) for pick in (min, max)]
        slots = MAX_HULL_POINTS - len(extremes)
        points = _distinct(
            extremes + [points[n * (len(points) - 1) // slots] for n in range(slots)]
        )
    if len(points) < 4:
        raise Refusal(
            f"GLB object '{name}' needs ≥4 unique verts for a convex hull (got {len(points)})",
            "name a node or a mesh that has volume",
        )
    return Hull(tuple(points))


def _named_meshes(model: PackagedModel, name: str) -> Iterator[tuple[GltfMesh, Affine]]:
    gltf = model.gltf
    index = next((n for n, node in enumerate(gltf.nodes) if node.name == name), None)
    if index is not None:
        back_to_origin = affine_from(sub(ZERO, local_transform(gltf.nodes[index]).origin))
        for placed in islice(walk(gltf, [index], back_to_origin), MAX_VERTICES):
            if placed.node.mesh is not None:
                yield gltf.meshes[placed.node.mesh], placed.transform
    elif mesh := next((mesh for mesh in gltf.meshes if mesh.name == name), None):
        yield mesh, NO_TRANSFORM
    else:
        raise Refusal(f"GLB object '{name}' not found", _name_help(model, name))


def _distinct(points: list[Vec3]) -> list[Vec3]:
    kept: list[Vec3] = []
    for point in sorted(points):
        if not kept or any(
            abs(a - b) >= _SAME_POINT_M for a, b in zip(point, kept[-1], strict=True)
        ):
            kept.append(point)
    return kept


def _name_help(model: PackagedModel, name: str) -> str:
    names = sorted({*model.glb.node_names(), *model.glb.mesh_names()})
    return did_you_mean(name, set(names) - {name}, f"the model has: {listing(names)}")


def model_triangles(model: PackagedModel, name: str, scale: Vec3) -> TriangleMesh:
    """The welded triangles of the named node or mesh, or of everything, as scene 0 places them."""
    gltf = model.gltf
    if any(buffer.uri is not None for buffer in gltf.buffers):
        raise Refusal(
            "model GLB must embed its geometry buffer (external buffer paths are not read)",
            REEXPORT,
        )
    if not model.glb.binary:
        raise Refusal("model GLB has no binary geometry", REEXPORT)
    if len(gltf.nodes) > MAX_NODES:
        raise Refusal(
            "model has too many scene nodes", f"join its objects into {MAX_NODES} or fewer"
        )
    if not gltf.scenes:
        raise Refusal("model GLB has no Scene0", REEXPORT)
    faces = [np.zeros((0, 3, 3), np.float32)]
    vertex_count = triangle_count = 0
    for primitive, transform in _selected_primitives(model, name):
        vertex_count += gltf.accessors[primitive.attributes["POSITION"]].count
        if vertex_count > MAX_VERTICES:
            raise Refusal(
                "model exceeds 65536 source vertices; no subsampling was applied", _SIMPLIFY
            )
        faces.append(_faces(model, primitive, affine_from(ZERO, size=scale).then(transform)))
        triangle_count += len(faces[-1])
        if triangle_count > MAX_TRIANGLES:
            raise Refusal("model exceeds triangle budget", _SIMPLIFY)
    vertices, triangles = welded(np.concatenate(faces))
    if len(vertices) < 4:
        raise Refusal(
            f"no solid triangle geometry selected by '{name}' in Scene0", _name_help(model, name)
        )
    if np.ptp(vertices, axis=0).min() < _THINNEST_M:
        raise Refusal(
            "model collision requires a nonzero 3D extent, not a flat/line mesh",
            "give it some thickness, or use a thin box",
        )
    return TriangleMesh(vertices, triangles)


def _selected_primitives(model: PackagedModel, name: str) -> Iterator[tuple[GltfPrimitive, Affine]]:
    for visits, placed in enumerate(walk(model.gltf, model.gltf.scenes[0].nodes)):
        node = placed.node
        if visits >= MAX_NODES or placed.depth > MAX_DEPTH:
            raise Refusal("model scene is cyclic or too deep/large", "flatten its tree of nodes")
        if not (np.abs(placed.transform) <= np.finfo(np.float32).max).all():
            raise Refusal("non-finite scene transform", REEXPORT)
        mesh = None if node.mesh is None else model.gltf.meshes[node.mesh]
        if mesh is None or (name and name != mesh.name and not placed.is_within(name)):
            continue
        if node.skin is not None:
            raise Refusal("model collision requires a rigid GLB node, not a skin", _SIMPLIFY)
        for primitive in mesh.primitives:
            if primitive.mode not in (TRIANGLES, STRIP, FAN):
                raise Refusal(
                    "selected model contains a non-triangle primitive",
                    "delete its loose points and lines",
                )
            if primitive.targets:
                raise Refusal("model collision does not cook animated morph targets", _SIMPLIFY)
            yield primitive, placed.transform


def _faces(model: PackagedModel, primitive: GltfPrimitive, transform: Affine) -> np.ndarray:
    """The corners of the triangles that have an area, facing outwards even when mirrored."""
    points, indices = model.positions(primitive, transform), model.indices(primitive)
    if not (abs(points) <= MAX_COORDINATE_M).all():
        raise Refusal(
            "model vertex outside finite geometry bounds",
            f"keep it within {MAX_COORDINATE_M} m: export in metres, or set options.scale",
        )
    if len(indices) > 3 * MAX_TRIANGLES + 2 or (indices >= len(points)).any():
        raise Refusal("model triangle indices are invalid or oversized", _SIMPLIFY)
    if primitive.mode == TRIANGLES and len(indices) % 3:
        raise Refusal("triangle index count is not divisible by three", REEXPORT)
    faces = points[triangle_list(indices, primitive.mode)]
    faces = faces[(face_normals(faces) ** 2).sum(axis=1) > 1e-18]
    return faces[:, ::-1] if np.linalg.det(transform[:3]) < 0 else faces
