"""Decoding a glTF document's buffers and accessors."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
import numpy as np

from ..geometry.transforms import Array
from ..units import MIB
from .limits import MAX_DECODED_BYTES, CorruptModel
from .scene import Json
from .schema import COMPONENT_COUNTS, COMPONENT_FORMATS, FAN, TRIANGLES, Gltf, GltfPrimitive

T = TypeVar("T")

Decompressed = tuple[Array, dict[str, Array]]
"""A compressed primitive's triangles and attributes."""


class GltfDocument(ABC):
    """A glTF file and its data. A subclass decides how strictly it is read."""

    def __init__(self, name: str, json: Json, gltf: Gltf, binary: memoryview | None) -> None:
        self.name, self.json, self.gltf, self.binary = name, json, gltf, binary
        self._buffers: dict[int, memoryview] = {}
        self._values: dict[int, Array] = {}
        self._floats: dict[int, Array] = {}
        self._decoded_bytes = 0

    @abstractmethod
    def read_buffer(self, uri: str) -> bytes:
        """The bytes of a `data:` URI, or of the file that `uri` names."""

    @abstractmethod
    def read_image(self, uri: str) -> bytes:
        """An image's bytes, as `read_buffer` gives them. A missing file raises `UnusableImage`."""

    def decompress(self, primitives: list[GltfPrimitive]) -> dict[int, Decompressed]:
        """The data of those primitives that are compressed, by their `id`."""
        return {}

    def view(self, index: int) -> memoryview:
        """A buffer view's bytes."""
        view = item(self.gltf.buffer_views, index, "buffer view")
        return self._slice(index, view.buffer, view.byte_offset or 0, view.byte_length)

    def values(self, index: int) -> Array:
        """An accessor's rows in their stored type. Do not change them."""
        if index in self._values:
            return self._values[index]
        accessor = item(self.gltf.accessors, index, "accessor")
        kind, shape = accessor.component_type, (accessor.count, COMPONENT_COUNTS[accessor.type])
        self.charge(shape[0] * shape[1] * 4)
        if accessor.buffer_view is None:
            rows = np.zeros(shape, COMPONENT_FORMATS[kind])
        else:
            rows = self._rows(index, accessor.buffer_view, accessor.byte_offset or 0, kind, shape)
        if sparse := accessor.sparse:
            at, by, count = sparse.indices, sparse.values, sparse.count
            where = self._rows(index, at.buffer_view, at.byte_offset, at.component_type, (count, 1))
            if (where >= accessor.count).any():
                raise CorruptModel(f"accessor {index} replaces a row that it does not have")
            rows, shape = rows.copy(), (count, shape[1])
            rows[where[:, 0]] = self._rows(index, by.buffer_view, by.byte_offset, kind, shape)
        return self._values.setdefault(index, rows)

    def floats(self, index: int, *widths: int) -> Array:
        """An accessor's rows as float32, of one of `widths`. Do not change them."""
        if index not in self._floats:
            values = self.values(index)
            self._floats[index] = as_floats(values, self.gltf.accessors[index].normalized)
        if widths and self._floats[index].shape[1] not in widths:
            raise CorruptModel(f"accessor {index} has the wrong type for its use")
        return self._floats[index]

    def charge(self, size: int) -> None:
        """Count bytes before they are made, as a few bytes of JSON can ask for any number."""
        self._decoded_bytes += size
        if self._decoded_bytes > MAX_DECODED_BYTES:
            raise CorruptModel(f"its geometry would take over {MAX_DECODED_BYTES // MIB} MiB")

    def _rows(
        self, accessor: int, view: int, offset: int, kind: int, shape: tuple[int, int]
    ) -> Array:
        data, dtype = self.view(view), np.dtype("<" + COMPONENT_FORMATS[kind])
        row_size = dtype.itemsize * shape[1]
        stride = self.gltf.buffer_views[view].byte_stride or row_size
        if shape[0] == 0:
            return np.zeros(shape, dtype)
        if offset + stride * (shape[0] - 1) + row_size > len(data):
            raise CorruptModel(f"accessor {accessor} runs past the end of buffer view {view}")
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))

    def _slice(self, view: int, buffer: int, offset: int, length: int) -> memoryview:
        if buffer not in self._buffers:
            uri = item(self.gltf.buffers, buffer, "buffer").uri
            whole = self.binary if uri is None else memoryview(self.read_buffer(uri))
            if whole is None:
                raise CorruptModel(f"buffer {buffer} has no data")
            self._buffers[buffer] = whole
        data = self._buffers[buffer][offset:][:length]
        if len(data) < length:
            raise CorruptModel(f"buffer view {view} runs past the end of its buffer")
        return data


def item(items: Sequence[T], index: int, what: str) -> T:
    if not 0 <= index < len(items):
        raise CorruptModel(f"it refers to {what} {index}, but has {len(items)}")
    return items[index]


def member(holder: Json | None, key: str, kind: type[T]) -> T | None:
    """A table or an extension of the JSON as `kind`, or None if it is absent."""
    value: Any = (holder or {}).get(key)
    try:
        return None if value is None else msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise CorruptModel(f"{key}: {error}") from error


def as_floats(values: Array, normalized: bool) -> Array:
    if normalized and values.dtype.kind in "iu":
        return np.maximum(values.astype(np.float32) / np.iinfo(values.dtype).max, -1)
    return values.astype(np.float32)


def triangle_list(indices: Array, mode: int) -> Array:
    """The indices of a triangle list, strip or fan, as n by 3 with the same facing."""
    if mode == TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    second, third = indices[1:-1], indices[2:]
    if mode == FAN:
        return np.stack([indices[:1].repeat(len(third)), second, third], axis=1)
    triangles = np.stack([indices[: len(third)], second, third], axis=1)
    triangles[1::2, :2] = triangles[1::2, 1::-1]
    return triangles
