"""The `RWCM` extension: the collision of a map that was converted from the retail game.

A city has tens of thousands of small big-endian clusters, so they are decoded side by side: each
step reads one more triangle of every cluster.
"""

import struct
from collections.abc import Callable

import numpy as np

from ...base.geometry.shapes import TriangleMesh
from ...base.geometry.triangles import face_normals
from ..errors import Refusal
from .storage import ByteCursor, require

MAX_EDGE_CODE = 27
"""Of an edge code's low five bits."""

_MESH_HEADER = struct.Struct(">40xI8xIf2xBBI12xI12x")
_CLUSTER = np.dtype(
    [
        *((name, np.int64) for name in ("mesh", "start", "mesh_end", "group_bytes", "id_bytes")),
        ("granularity", np.float32),
    ]
)
_CLUSTER_HEADER_BYTES = 16
_VERTEX_START, _VERTEX_BYTES = np.array([16, 28, 16]), np.array([16, 6, 12])
"""By a cluster's vertex form: floats, 16-bit offsets from a base, or 32-bit integers."""
_HAS_EDGES, _HAS_GROUP, _HAS_SURFACE = 0x20, 0x40, 0x80
_CLUSTERS_AT_ONCE = 4096

_Check = Callable[[np.ndarray, np.ndarray, str], None]
"""Given the mesh of each item and which items are faulty, refuses the first such mesh."""


def read_retail_collision(archive: memoryview, skip_trigger_boxes: bool) -> TriangleMesh:
    """The triangles in the archive's order. A trigger box is a mesh without any surface id."""
    names, counts, clusters = _list_clusters(ByteCursor(archive))
    data = np.frombuffer(archive, np.uint8)

    def check(meshes: np.ndarray, faulty: np.ndarray, text: str) -> None:
        if faulty.any():
            raise Refusal(f'RWCM mesh "{names[meshes[faulty.argmax()]]}": {text}')

    start, meshes = clusters["start"], clusters["mesh"]
    check(meshes, start + _CLUSTER_HEADER_BYTES > clusters["mesh_end"], "Truncated RWCM")
    end = start + _numbers(data, start + 8, ">u2")
    check(meshes, end < start + _CLUSTER_HEADER_BYTES, "Invalid RWCM cluster size")
    check(meshes, end > clusters["mesh_end"], "Truncated RWCM")
    check(meshes[1:], start[1:] < end[:-1], "Overlapping RWCM clusters")
    units = _numbers(data, start, ">u2")
    wrong_count = np.bincount(meshes, units) != counts
    check(np.arange(len(names)), wrong_count, "RWCM triangle count mismatch")

    vertices, triangles, faults = [], [], []
    surfaced = np.zeros(len(names), bool)
    vertex_count = 0
    for first in range(0, len(clusters), _CLUSTERS_AT_ONCE):
        some = slice(first, first + _CLUSTERS_AT_ONCE)
        points, faces, flags, bad_edges = _decode(data, clusters[some], end[some], check)
        surfaced[meshes[some].repeat(units[some])[flags & _HAS_SURFACE > 0]] = True
        faults.append(bad_edges * np.uint8(2) + ~face_normals(points[faces]).any(axis=1))
        vertices.append(points)
        triangles.append(faces + np.uint32(vertex_count))
        vertex_count += len(points)
    solid = (surfaced[meshes] | (not skip_trigger_boxes)).repeat(units)
    worst = np.concatenate(faults)[solid].max(initial=0)
    require(worst < 2, "Invalid SKATE native edge angle code")
    require(worst < 1, "Invalid RWCM collision triangle")
    return TriangleMesh(np.concatenate(vertices), np.concatenate(triangles)[solid])


def _list_clusters(archive: ByteCursor) -> tuple[list[str], list[int], np.ndarray]:
    """Each mesh's name and triangle count, and where all the clusters are."""
    require(archive.take(8) == b"RWCMSET1", "Invalid RWCMSET1 magic")
    count = archive.integer()
    require(0 < count <= archive.remaining // _MESH_HEADER.size, "Invalid RWCM mesh count")
    names, counts, tables = [], [], []
    for number in range(count):
        names.append(name := archive.string())
        require(0 < len(name.encode()) <= 4096, "Invalid RWCM mesh name length")
        mesh = archive.take(archive.integer())
        start, prefix = archive.offset - len(mesh), f'RWCM mesh "{name}": '
        require(len(mesh) >= _MESH_HEADER.size, prefix + "Truncated RWCM")
        triangles, table, granularity, *widths, length, size = _MESH_HEADER.unpack_from(mesh)
        require(_MESH_HEADER.size <= size <= len(mesh), prefix + "Invalid RWCM mesh size")
        require(0 < granularity < np.inf, prefix + "Invalid RWCM granularity")
        table_end = table + 4 * length
        require(
            _MESH_HEADER.size <= table < table_end <= size, prefix + "Invalid RWCM cluster table"
        )
        offsets = np.frombuffer(mesh, ">u4", length, table).astype(np.int64)
        require(offsets[0] >= table_end, prefix + "Overlapping RWCM clusters")
        clusters = np.empty(length, _CLUSTER)
        clusters[:] = (number, start, start + size, *widths, granularity)
        clusters["start"] += offsets
        counts.append(triangles)
        tables.append(clusters)
    require(not archive.remaining, "RWCM archive has trailing bytes")
    return names, counts, np.concatenate(tables)


def _gather(data: np.ndarray, offsets: np.ndarray, kind: str, count: int) -> np.ndarray:
    """A row of `count` values at each offset."""
    return data[offsets[:, None] + np.arange(np.dtype(kind).itemsize * count)].view(kind)


def _numbers(data: np.ndarray, offsets: np.ndarray, kind: str) -> np.ndarray:
    return _gather(data, offsets, kind, 1)[:, 0].astype(np.int64)


def _decode(
    data: np.ndarray, clusters: np.ndarray, end: np.ndarray, check: _Check
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Some clusters' vertices and triangles; each triangle's flags, and whether an edge is bad."""
    start, meshes = clusters["start"], clusters["mesh"]
    units, points = _numbers(data, start, ">u2"), _numbers(data, start + 10, "u1")
    at = start + 16 * (_numbers(data, start + 4, ">u2") + 1)
    units_end = at + _numbers(data, start + 2, ">u2")
    check(meshes, (units_end > end) | (4 * units > units_end - at), "Truncated RWCM")
    vertices = _decode_vertices(data, clusters, points, at, check)

    first_unit = np.cumsum(units) - units
    offsets = np.empty(units.sum(), np.int64)
    for step in range(units.max()):
        going = np.flatnonzero(units > step)
        check(meshes[going], at[going] >= units_end[going], "Truncated RWCM")
        flags = data[at[going]]
        offsets[first_unit[going] + step] = at[going]
        at[going] += 4 + 3 * (flags & _HAS_EDGES > 0)
        for flag, widths in ((_HAS_GROUP, "group_bytes"), (_HAS_SURFACE, "id_bytes")):
            width, used = clusters[widths][going], flags & flag > 0
            check(meshes[going], used & ((width < 1) | (width > 2)), "Unsupported RWCM ID width")
            at[going] += used * width
    check(meshes, at > units_end, "Truncated RWCM")
    check(meshes, at < units_end, "RWCM unit stream has trailing bytes")

    flags, corners = data[offsets], _gather(data, offsets + 1, "u1", 3)
    meshes = meshes.repeat(units)
    check(meshes, flags & 15 != 1, "Unsupported RWCM unit type; triangle units are required")
    check(meshes, corners.max(axis=1) >= points.repeat(units), "RWCM missing vertex")
    bad_edges = flags & _HAS_EDGES > 0
    codes = _gather(data, offsets[bad_edges] + 4, "u1", 3) & 31
    bad_edges[bad_edges.nonzero()] = (codes > MAX_EDGE_CODE).any(axis=1)
    triangles = corners + (np.cumsum(points) - points).repeat(units)[:, None]
    return vertices, triangles.astype(np.uint32), flags, bad_edges


def _decode_vertices(
    data: np.ndarray, clusters: np.ndarray, counts: np.ndarray, end: np.ndarray, check: _Check
) -> np.ndarray:
    owners = clusters.repeat(counts)
    start, meshes = owners["start"], owners["mesh"]
    forms = data[start + 12]
    check(meshes, forms > 2, "Unsupported RWCM vertex compression")
    number = np.arange(len(owners)) - (np.cumsum(counts) - counts).repeat(counts)
    at = start + _VERTEX_START[forms] + number * _VERTEX_BYTES[forms]
    check(meshes, at + np.minimum(_VERTEX_BYTES[forms], 12) > end.repeat(counts), "Truncated RWCM")
    floats, near, whole = (forms == form for form in range(3))
    vertices = np.empty((len(owners), 3), np.float32)
    vertices[floats] = _gather(data, at[floats], ">f4", 3)
    bases = _gather(data, start[near] + 16, ">i4", 3).astype(np.int64)
    vertices[near] = np.minimum(bases + _gather(data, at[near], ">u2", 3), 2**31 - 1)
    vertices[whole] = _gather(data, at[whole], ">i4", 3)
    vertices[~floats] *= owners["granularity"][~floats, None]
    check(meshes.repeat(3), ~np.isfinite(vertices.ravel()), "Non-finite RWCM vertex")
    return vertices
