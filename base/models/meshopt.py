"""Decoding vertex data packed by EXT_meshopt_compression or KHR_meshopt_compression."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from ..geometry.transforms import Array
from ..gltf.limits import CorruptModel
from ..gltf.schema import Index
from .meshopt_indices import decode_sequence, decode_triangles

GROUP = 16
"""Each byte position of a vertex is stored apart, as differences in groups of this many."""

_VERSIONS = {0xA0: 0, 0xA1: 1}
_OLD_BIT_WIDTHS = (0, 2, 4, 8)
_BIT_WIDTHS = ((0, 1, 2, 4), (1, 2, 4, 8))
_ALL_ZERO, _LITERAL = 2, 3


class Meshopt(Struct, rename="camel"):
    """The extension's JSON on a buffer view."""

    buffer: Index
    byte_length: Index
    byte_stride: Annotated[int, Meta(ge=1, le=256)]
    count: Index
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    byte_offset: Index = 0
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


def _fields(packed: Array, bits: int) -> Array:
    """Rows of bytes split into fields. Single bits run from the low end, the rest from the high."""
    shifts = np.arange(0, 8, bits, dtype=np.uint8)[:: 1 if bits == 1 else -1]
    return ((packed[:, :, None] >> shifts) & ((1 << bits) - 1)).reshape(len(packed), -1)


def _escape_counts(bits: int) -> bytes:
    """For each byte, how many of its fields are all ones, which means: read a whole extra byte."""
    every_byte = np.arange(256, dtype=np.uint8)[:, None]
    return bytes((_fields(every_byte, bits) == (1 << bits) - 1).sum(axis=1).tolist())


def decode_view(data: bytes, packed: Meshopt) -> bytes:
    count, stride = packed.count, packed.byte_stride
    if count == 0:
        return b""
    try:
        if packed.mode == "ATTRIBUTES":
            with np.errstate(all="ignore"):
                return _unfilter(_decode_vertices(data, count, stride), packed.filter).tobytes()
        if stride not in (2, 4):
            raise ValueError(stride)
        decode = decode_triangles if packed.mode == "TRIANGLES" else decode_sequence
        return np.array(decode(data, count), np.int64).astype(f"<u{stride}").tobytes()
    except (IndexError, KeyError, ValueError, OverflowError) as error:
        raise CorruptModel(f"its meshopt {packed.mode.lower()} data is damaged") from error


def _decode_vertices(data: bytes, count: int, stride: int) -> Array:
    version = _VERSIONS[data[0]]
    tail_size = stride + version * stride // 4
    if stride % 4 or len(data) <= tail_size or count * stride > 1024 * len(data):
        raise ValueError(stride)
    deltas = _read_deltas(data, count, stride, version)
    tail = np.frombuffer(data, np.uint8)[-tail_size:]
    channels = tail[stride:].tolist() or [0] * (stride // 4)
    return np.hstack(
        [
            _accumulate(np.ascontiguousarray(deltas[:, at : at + 4]), tail[at : at + 4], channel)
            for at, channel in zip(range(0, stride, 4), channels, strict=True)
        ]
    )


def _read_deltas(data: bytes, count: int, stride: int, version: int) -> Array:
    """Unpack the deltas. One pass finds where each group starts; then all are read at once."""
    block = min(8192 // stride // GROUP * GROUP, 256)
    groups_per_byte = -(-count // GROUP)
    escapes = {bits: data.translate(_escape_counts(bits)) for bits in (1, 2, 4)}
    found: dict[int, list[int]] = {1: [], 2: [], 4: [], 8: []}
    at = 1
    for first in range(0, count, block):
        size = min(block, count - first)
        groups = -(-size // GROUP)
        controls, at = at, at + version * stride // 4
        for byte in range(stride):
            control = data[controls + byte // 4] >> byte % 4 * 2 & 3 if version else 0
            slot = byte * groups_per_byte + first // GROUP
            if control == _LITERAL:
                for group in range(groups):
                    found[8] += (slot + group, at + group * GROUP)
                at += size
            elif control != _ALL_ZERO:
                widths = _BIT_WIDTHS[control] if version else _OLD_BIT_WIDTHS
                header, at = at, at + (groups + 3) // 4
                for group in range(groups):
                    if bits := widths[data[header + group // 4] >> group % 4 * 2 & 3]:
                        found[bits] += (slot + group, at)
                        end = at + 2 * bits
                        at = end if bits == 8 else end + sum(escapes[bits][at:end])
    if len(data) - at != max(stride + version * stride // 4, 24 if version else 32):
        raise ValueError(at)
    source = np.frombuffer(data, np.uint8)
    deltas = np.zeros((stride * groups_per_byte, GROUP), np.uint8)
    for bits, pairs in found.items():
        if pairs:
            slots, starts = np.array(pairs).reshape(-1, 2).T
            values = _fields(source[starts[:, None] + np.arange(2 * bits)], bits)
            if bits < 8:
                escaped = values == (1 << bits) - 1
                extra_at = starts[:, None] + 2 * bits - 1 + np.cumsum(escaped, axis=1)
                values[escaped] = source[extra_at[escaped]]
            deltas[slots] = values
    return deltas.reshape(stride, -1)[:, :count].T


def _accumulate(deltas: Array, first: Array, channel: int) -> Array:
    """Rebuild four bytes of every vertex from deltas of bytes or of halves, or from XORs."""
    dtype = np.dtype(("u1", "<u2", "<u4")[channel & 15])
    steps, start = deltas.view(dtype), first.copy().view(dtype)
    if dtype.itemsize == 4:
        turn = channel >> 4
        steps = (steps >> turn) | (steps << (32 - turn) % 32)
        return (np.bitwise_xor.accumulate(steps) ^ start).view(np.uint8)
    signed = (steps >> 1) ^ -(steps & 1)
    return (np.cumsum(signed, axis=0, dtype=dtype) + start).view(np.uint8)


def _unfilter(rows: Array, kind: str) -> Array:
    if kind == "NONE":
        return rows
    if kind == "EXPONENTIAL":
        words = rows.view("<i4")
        return np.ldexp((words << 8 >> 8).astype("<f4"), words >> 24)
    stored = rows.view({4: "i1", 8: "<i2"}[rows.shape[1]])
    undo = {"OCTAHEDRAL": _octahedral, "QUATERNION": _quaternion, "COLOR": _colour}[kind]
    values = undo(stored)
    return np.trunc(values + np.copysign(0.5, values)).astype(np.int32).astype(stored.dtype)


def _octahedral(stored: Array) -> Array:
    x, y, one, w = stored.astype(np.float32).T
    z = one - np.abs(x) - np.abs(y)
    fold = np.maximum(-z, 0)
    direction = np.column_stack([x - np.copysign(fold, x), y - np.copysign(fold, y), z])
    direction *= np.iinfo(stored.dtype).max / np.linalg.norm(direction, axis=1, keepdims=True)
    return np.column_stack([direction, w])


def _quaternion(stored: Array) -> Array:
    three = stored[:, :3] / (stored[:, 3:] | 3) / np.sqrt(2)
    largest = np.sqrt(np.maximum(1 - (three**2).sum(axis=1), 0))
    order = (np.arange(4) - (stored[:, 3:] & 3)) % 4
    return np.take_along_axis(np.column_stack([largest, three]), order, axis=1) * 32767


def _colour(stored: Array) -> Array:
    """Undo the colour filter: YCoCg, with the bit depth given by the top set bit of alpha."""
    limit = (1 << 8 * stored.itemsize) - 1
    y, orange, green, alpha = stored.astype(np.int64).T
    y, alpha = y & limit, alpha & limit
    scale = (1 << np.frexp(alpha)[1].astype(np.int64)) - 1
    channels = [y + orange - green, y + green, y - orange - green, (alpha << 1 & scale) | alpha & 1]
    return np.column_stack(channels) * (limit / scale)[:, None]
