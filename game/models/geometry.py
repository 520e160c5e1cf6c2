"""The nodes, points and triangles of a GLB."""

import base64
import binascii
import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from ...base.geometry.vectors import FORWARD, IDENTITY, LEFT, UP, ZERO, rotate
from ..errors import Refusal
from ..limits import GLB_BYTES
from ..package.files import PackageFiles
from .glb import parse_glb
from .gltf import COMPONENT_COUNTS, COMPONENT_FORMATS, Node, Primitive
from .gltf_structure import REEXPORT

TRIANGLES, STRIP, FAN = 4, 5, 6
_MAX_NUMBERS = GLB_BYTES  # a sparse accessor can claim any count without having the bytes


class Visit(NamedTuple):
    node: Node
    matrix: np.ndarray
    """From the node's frame to the frame that the walk began in."""
    names: tuple[str | None, ...]
    """Of its ancestors within the walk, and its own last."""


class Scene:
    """A model in a mod. Everything that is wrong with it raises `Refusal`."""

    def __init__(self, files: PackageFiles, path: str) -> None:
        self._files = files
        self._path = path
        self.glb = parse_glb(files.read(path, GLB_BYTES), path)
        self.gltf = self.glb.gltf
        self._buffers: dict[int, bytes | memoryview] = {}

    def walk(self, roots: Sequence[int], parent: np.ndarray | None = None) -> Iterator[Visit]:
        """Depth first, in the file's order. A node with two parents is visited twice."""
        start = np.identity(4) if parent is None else parent
        waiting: list[tuple[int, np.ndarray, tuple[str | None, ...]]]
        waiting = [(index, start, ()) for index in reversed(roots)]
        while waiting:
            index, above, names = waiting.pop()
            node = self.gltf.nodes[index]
            with np.errstate(all="ignore"):
                visit = Visit(node, above @ node_matrix(node), (*names, node.name))
            yield visit
            waiting += [(child, *visit[1:]) for child in reversed(node.children or ())]

    def positions(self, primitive: Primitive, matrix: np.ndarray) -> np.ndarray:
        """The primitive's vertices moved by `matrix`, in 32 bits."""
        index = primitive.attributes["POSITION"]
        points = self.read(index)
        if points.shape[1] != 3 or points.dtype != np.float32:
            raise self._damaged(f"accessors[{index}] is not a list of points")
        with np.errstate(all="ignore"):
            return (points @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32)

    def indices(self, primitive: Primitive) -> np.ndarray:
        if primitive.indices is None:
            return np.arange(self.gltf.accessors[primitive.attributes["POSITION"]].count)
        indices = self.read(primitive.indices)
        if indices.shape[1] != 1 or indices.dtype.kind != "u":
            raise self._damaged(f"accessors[{primitive.indices}] is not a list of indices")
        return indices.ravel().astype(np.int64)

    def read(self, index: int) -> np.ndarray:
        """An accessor, with a row for each element."""
        accessor = self.gltf.accessors[index]
        width, kind = COMPONENT_COUNTS[accessor.type], accessor.component_type
        if accessor.count * width > _MAX_NUMBERS:
            raise self._damaged(f"accessors[{index}] has more elements than a model can hold")
        if accessor.buffer_view is None:
            rows = np.zeros((accessor.count, width), COMPONENT_FORMATS[kind])
        else:
            offset = accessor.byte_offset or 0
            rows = self._rows(accessor.buffer_view, offset, kind, (accessor.count, width))
        if sparse := accessor.sparse:
            where, what = sparse.indices, sparse.values
            size = (sparse.count, 1)
            places = self._rows(where.buffer_view, where.byte_offset, where.component_type, size)
            if (places >= accessor.count).any():
                raise self._damaged(f"accessors[{index}] replaces an element that it lacks")
            rows = rows.copy()
            size = (sparse.count, width)
            rows[places.ravel()] = self._rows(what.buffer_view, what.byte_offset, kind, size)
        return rows

    def _rows(self, view_index: int, offset: int, kind: int, size: tuple[int, int]) -> np.ndarray:
        view, number = self.gltf.buffer_views[view_index], np.dtype(COMPONENT_FORMATS[kind])
        data = memoryview(self._buffer(view.buffer))[view.byte_offset or 0 :][: view.byte_length]
        strides = (view.byte_stride or number.itemsize * size[1], number.itemsize)
        try:
            return np.ndarray(size, number, data, offset, strides)
        except (TypeError, ValueError, OverflowError):
            raise self._damaged(f"bufferViews[{view_index}] is too short for its data") from None

    def _buffer(self, index: int) -> bytes | memoryview:
        uri = self.gltf.buffers[index].uri
        if uri is None:
            return self.glb.binary
        if index not in self._buffers:
            if not uri.startswith("data:"):
                beside = posixpath.join(posixpath.dirname(self._path), unquote(uri))
                self._buffers[index] = self._files.read(posixpath.normpath(beside), GLB_BYTES)
            else:
                try:
                    self._buffers[index] = base64.b64decode(uri.rpartition(",")[2], validate=True)
                except (binascii.Error, ValueError):
                    raise self._damaged(f"buffers[{index}] is not base64") from None
        return self._buffers[index]

    def _damaged(self, what: str) -> Refusal:
        return Refusal(f"GLB load {self._path}: {what}", REEXPORT)


def node_matrix(node: Node) -> np.ndarray:
    if node.matrix is not None:
        return np.array(node.matrix).reshape(4, 4).T
    matrix = np.identity(4)
    axes = np.array([rotate(node.rotation or IDENTITY, axis) for axis in (LEFT, UP, FORWARD)])
    matrix[:3, :3] = axes.T * (node.scale or 1.0)
    matrix[:3, 3] = node.translation or ZERO
    return matrix


def triangle_list(indices: np.ndarray, mode: int) -> np.ndarray:
    """The indices of a triangle list, strip or fan, as n by 3 with the same facing."""
    if mode == TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    second, third = indices[1:-1], indices[2:]
    if mode == FAN:
        return np.stack([indices[:1].repeat(len(third)), second, third], axis=1)
    triangles = np.stack([indices[: len(third)], second, third], axis=1)
    triangles[1::2, :2] = triangles[1::2, 1::-1]
    return triangles
