"""A glTF or GLB file's JSON, and the numbers that its accessors stand for."""

import base64
import binascii
import json
import struct
from collections.abc import Sequence
from typing import Any, TypeVar
from urllib.parse import unquote

import msgspec
import numpy as np

from ....base.errors import SkatemodError
from ....base.units import MIB
from ..download import Download
from ..limits import MAX_DECODED_BYTES, CorruptModel
from ..scene import Array
from . import schema
from .meshopt import decode_view

T = TypeVar("T")

COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


def item(items: Sequence[T], index: int, what: str) -> T:
    if not 0 <= index < len(items):
        raise CorruptModel(f"it refers to {what} {index}, but has {len(items)}")
    return items[index]


def split_glb(data: bytes) -> tuple[bytes, memoryview | None]:
    """The JSON and the binary chunk. It forgives what the game would not, as we write anew."""
    if not data.startswith(b"glTF"):
        return data, None
    chunks: dict[bytes, memoryview] = {}
    if data[4:8] == b"\1\0\0\0":
        raise CorruptModel("it is glTF 1, and only glTF 2 can be read")
    at = 12
    while at + 8 <= len(data) and len(chunks) < 2:
        size, kind = struct.unpack_from("<I4s", data, at)
        if at + 8 + size > len(data):
            raise CorruptModel(f"it is cut short: {len(data):,} of {at + 8 + size:,} bytes")
        chunks[kind] = memoryview(data)[at + 8 : at + 8 + size]
        at += 8 + size
    if b"JSON" not in chunks:
        raise CorruptModel("it has no JSON chunk")
    return bytes(chunks[b"JSON"]).rstrip(b"\0"), chunks.get(b"BIN\0")


def _parse_json(text: bytes) -> Any:
    try:
        try:
            return json.loads(text, parse_constant=lambda _: 0)
        except UnicodeDecodeError:
            return json.loads(text.decode("cp1252", "replace"), parse_constant=lambda _: 0)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise CorruptModel(f"its JSON is broken at {place}: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise CorruptModel("its JSON is nested too deeply or has an endless number") from error


def data_uri_bytes(uri: str) -> bytes:
    try:
        return base64.b64decode(unquote(uri.partition(",")[2]) + "==")
    except (binascii.Error, ValueError) as error:
        raise CorruptModel("a data: URI is not valid base64") from error


def as_floats(values: Array, normalized: bool) -> Array:
    if normalized and values.dtype.kind in "iu":
        return np.maximum(values.astype(np.float32) / np.iinfo(values.dtype).max, -1)
    return values.astype(np.float32)


class Document:
    def __init__(self, download: Download, name: str) -> None:
        self.download, self.name = download, name
        text, self._binary_chunk = split_glb(download.read(name))
        self.json = _parse_json(text)
        """The whole document, for what `gltf` leaves out, such as animations."""
        try:
            if msgspec.convert(self.json["asset"], schema.Asset).version.startswith("1"):
                raise CorruptModel("it is glTF 1, and only glTF 2 can be read")
            self.gltf = msgspec.convert(self.json, schema.Gltf, strict=False)
        except (KeyError, TypeError) as error:
            raise CorruptModel("it is JSON, but has no glTF `asset`") from error
        except (msgspec.ValidationError, UnicodeError) as error:
            raise CorruptModel(str(error)) from error
        self._buffers: dict[int, memoryview] = {}
        self._views: dict[int, memoryview] = {}
        self._floats: dict[int, Array] = {}
        self._decoded_bytes = 0

    def view(self, index: int) -> memoryview:
        """A buffer view's bytes, decompressed."""
        if index not in self._views:
            view = item(self.gltf.buffer_views, index, "buffer view")
            extensions = view.extensions or schema.ViewExtensions()
            packed = extensions.EXT_meshopt_compression or extensions.KHR_meshopt_compression
            source = packed or view
            data = self._buffer(source.buffer)[source.byte_offset :][: source.byte_length]
            if len(data) < source.byte_length:
                raise CorruptModel(f"buffer view {index} runs past the end of its buffer")
            if packed:
                self.charge(packed.count * packed.byte_stride)
                data = memoryview(decode_view(bytes(data), packed))
            self._views[index] = data
        return self._views[index]

    def values(self, index: int) -> Array:
        """An accessor's rows in their stored type."""
        accessor = item(self.gltf.accessors, index, "accessor")
        dtype, width = np.dtype(COMPONENT_TYPES[accessor.component_type]), WIDTHS[accessor.type]
        self.charge(accessor.count * width * 4)
        if accessor.buffer_view is None:
            rows = np.zeros((accessor.count, width), dtype)
        else:
            rows = self._rows(
                index, accessor.buffer_view, accessor.byte_offset, dtype, (accessor.count, width)
            )
        if sparse := accessor.sparse:
            at, by = sparse.indices, sparse.values
            index_type = np.dtype(COMPONENT_TYPES[at.component_type])
            where = self._rows(index, at.buffer_view, at.byte_offset, index_type, (sparse.count, 1))
            if (where >= accessor.count).any():
                raise CorruptModel(f"accessor {index} replaces a row that it does not have")
            rows = rows.copy()
            shape = (sparse.count, width)
            rows[where[:, 0]] = self._rows(index, by.buffer_view, by.byte_offset, dtype, shape)
        return rows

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
        self, accessor: int, view: int, offset: int, dtype: np.dtype, shape: tuple[int, int]
    ) -> Array:
        data = self.view(view)
        row_size = dtype.itemsize * shape[1]
        stride = self.gltf.buffer_views[view].byte_stride or row_size
        if shape[0] == 0:
            return np.zeros(shape, dtype)
        if offset + stride * (shape[0] - 1) + row_size > len(data):
            raise CorruptModel(f"accessor {accessor} runs past the end of buffer view {view}")
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = item(self.gltf.buffers, index, "buffer").uri
            if uri is None:
                if self._binary_chunk is None:
                    raise CorruptModel(f"buffer {index} has no data")
                return self._binary_chunk
            data = data_uri_bytes(uri) if uri.startswith("data:") else self._buffer_file(uri)
            self._buffers[index] = memoryview(data)
        return self._buffers[index]

    def _buffer_file(self, uri: str) -> bytes:
        for spelling in (unquote(uri), uri):
            if name := self.download.find(spelling, self.name):
                return self.download.read(name)
        raise SkatemodError(
            f"{self.name} needs {uri[:200]}, which is not in the model's folder",
            "put it beside the model; nothing is downloaded or read from other folders",
        )
