"""The plain collision triangles of a `.skate` map, and its visible ones."""

from collections.abc import Iterator

import numpy as np

from ...base.geometry.shapes import TriangleMesh
from ...base.geometry.triangles import face_normals
from .retail import MAX_EDGE_CODE
from .storage import finite_floats, require

_STEPS_PER_METRE = 1 / float(np.float32(0.001))
_ROWS_AT_ONCE = 2**18
_BAD_REFERENCE = "SKATE invalid material/surface reference"


def _pieces(rows: np.ndarray) -> Iterator[np.ndarray]:
    """The rows a few at a time, which keeps a city's temporary arrays small."""
    return (rows[at : at + _ROWS_AT_ONCE] for at in range(0, len(rows), _ROWS_AT_ONCE))


def _corners(records: np.ndarray) -> np.ndarray:
    return finite_floats(records[:, :9]).reshape(-1, 3, 3)


def vertex_materials(vertices: np.ndarray, materials: int) -> np.ndarray:
    """Check the visible vertices, and return the one field that is needed afterwards."""
    finite_floats(vertices[:, :10])
    finite_floats(vertices[:, 11:13])
    used = vertices[:, 10].copy()
    require(((used > 0) & (used <= materials)).all(), _BAD_REFERENCE)
    return used


def check_indices(indices: np.ndarray, materials: np.ndarray) -> None:
    in_range = (indices < len(materials)).all()
    require(len(indices) % 3 == 0 and in_range, "SKATE invalid triangle indices")
    for triangles in _pieces(indices.reshape(-1, 3)):
        used = materials[triangles]
        require((used == used[:, :1]).all(), "SKATE triangle mixes materials")


def check_collision(records: np.ndarray, materials: int) -> None:
    require(records[:, 9:11].all() and (records[:, 10] <= materials).all(), _BAD_REFERENCE)
    for piece in _pieces(records):
        areas = (face_normals(_corners(piece)) ** 2).sum(axis=1)
        require(((areas > 0) & (areas < np.inf)).all(), "SKATE degenerate collision triangle")


def welded_collision(records: np.ndarray) -> TriangleMesh:
    """The triangles, with corners that round to the same millimetre at the first one's place."""
    if records.shape[1] > 11:
        edges = records[:, 11:].view(np.uint8)
        codes = edges[edges[:, 3] > 0, :3] & 31
        require(codes.max(initial=0) <= MAX_EDGE_CODE, "Invalid SKATE native edge angle code")
    points = _corners(records).reshape(-1, 3)
    # One integer for each corner sorts many times faster than rows of three.
    keys, key_range = np.zeros(len(points), np.int64), 1
    for axis in range(3):
        steps = points[:, axis].astype(float) * _STEPS_PER_METRE
        steps = np.trunc(steps + np.copysign(0.5, steps))
        steps -= steps.min()
        if key_range * (steps.max() + 1) >= 2**62:
            keys, steps = (np.searchsorted(np.unique(each), each) for each in (keys, steps))
            key_range = int(keys.max()) + 1
        width = int(steps.max()) + 1
        keys = keys * width + steps.astype(np.int64)
        key_range *= width
        del steps
    _, first, numbers = np.unique(keys, return_index=True, return_inverse=True)
    mesh = TriangleMesh(points[first], numbers.astype(np.uint32).reshape(-1, 3))
    for triangles in _pieces(mesh.triangles):
        has_area = face_normals(mesh.vertices[triangles]).any(axis=1)
        require(has_area.all(), "Invalid SKATE collision volume")
    return mesh
