"""What Assimp's binding leaves out of an FBX file: its units, up axis and embedded images."""

import base64
import binascii
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..gltf.limits import CorruptModel

_MAGIC = b"Kaydara FBX Binary"
_FIRST_RECORD_AT = 27
_WIDE_FROM_VERSION = 7500
_SCALARS = {"Y": "<h", "C": "<?", "I": "<i", "F": "<f", "D": "<d", "L": "<q"}
_SETTINGS = (b"UnitScaleFactor", b"UpAxis", b"UpAxisSign")


@dataclass(frozen=True)
class FbxRecord:
    """One record of a binary FBX. Its contents are parsed only when asked for."""

    data: bytes = field(repr=False)
    header: struct.Struct
    name: bytes
    values_at: int
    children_at: int
    end: int

    def children(self, name: bytes) -> Iterator["FbxRecord"]:
        at = self.children_at
        while at + self.header.size <= self.end:
            end, _, values_size, name_size = self.header.unpack_from(self.data, at)
            if end == 0:
                return
            name_at = at + self.header.size
            values_at = name_at + name_size
            if not values_at + values_size <= end <= self.end:
                raise CorruptModel(f"the record at byte {at:,} runs past its end")
            if self.data[name_at:values_at] == name:
                yield FbxRecord(
                    self.data, self.header, name, values_at, values_at + values_size, end
                )
            at = end

    def below(self, *path: bytes) -> list["FbxRecord"]:
        found: list[FbxRecord] = [self]
        for name in path:
            found = [child for record in found for child in record.children(name)]
        return found

    def values(self) -> list[float | bytes]:
        """Its numbers and strings, up to the first array."""
        values: list[float | bytes] = []
        at = self.values_at
        while at < self.children_at:
            kind = chr(self.data[at])
            layout = _SCALARS.get(kind, "<I")
            start, at = at + 1, at + 1 + struct.calcsize(layout)
            if at > self.children_at or (kind not in _SCALARS and kind not in "SR"):
                break
            (value,) = struct.unpack_from(layout, self.data, start)
            if kind in "SR":
                value, at = self.data[at : at + value], at + value
            values.append(value)
        return values


def top_record(data: bytes) -> FbxRecord:
    wide = int.from_bytes(data[23:_FIRST_RECORD_AT], "little") >= _WIDE_FROM_VERSION
    header = struct.Struct("<QQQB" if wide else "<IIIB")
    return FbxRecord(data, header, b"", _FIRST_RECORD_AT, _FIRST_RECORD_AT, len(data))


@dataclass
class FbxFacts:
    """An FBX file's units, up axis and embedded images."""

    settings: dict[bytes, float] = field(default_factory=dict)
    images: dict[str, bytes] = field(default_factory=dict)
    """By the path that the author's file had."""

    @property
    def unit_m(self) -> float:
        centimetres = self.settings.get(b"UnitScaleFactor", 1.0)
        return (centimetres if 1e-6 < centimetres < 1e9 else 1.0) / 100

    @property
    def up(self) -> list[float]:
        sign = -1.0 if self.settings.get(b"UpAxisSign", 1) < 0 else 1.0
        return [sign * (axis == self.settings.get(b"UpAxis", 1)) for axis in range(3)]


def without_curves(data: bytes) -> bytes:
    """Return the file with its curves renamed so that Assimp, which would fail, skips them."""
    binary = data.replace(b"\0\1GeometryS\4\0\0\0Line", b"\0\1GeometryS\4\0\0\0None")
    return binary if data.startswith(_MAGIC) else data.replace(b', "Line" {', b', "None" {')


def read_facts(data: bytes) -> FbxFacts:
    return _binary_facts(top_record(data)) if data.startswith(_MAGIC) else _text_facts(data)


def _binary_facts(top: FbxRecord) -> FbxFacts:
    facts = FbxFacts()
    for setting in top.below(b"GlobalSettings", b"Properties70", b"P"):
        match setting.values():
            case [bytes(name), *_, int(value) | float(value)] if name in _SETTINGS:
                facts.settings[name] = value
    for video in top.below(b"Objects", b"Video"):
        paths = [*video.children(b"RelativeFilename"), *video.children(b"Filename")]
        for content in video.children(b"Content"):
            for path in paths:
                match path.values(), content.values():
                    case [bytes(name)], [bytes(image)] if image:
                        facts.images[name.decode("utf-8", "replace")] = image
    return facts


def _text_facts(data: bytes) -> FbxFacts:
    facts = FbxFacts()
    for name in _SETTINGS:
        if found := re.search(rb'P: *"%b",[^\n]{0,80}, *(-?\d+(?:\.\d+)?)\s*\n' % name, data):
            facts.settings[name] = float(found[1])
    embedded = rb'RelativeFilename: *"([^"\n]{0,999})"\s*Content: *,([\s",A-Za-z0-9+/=]*)'
    for path, content in re.findall(embedded, data):
        try:
            facts.images[path.decode("utf-8", "replace")] = b"".join(
                map(base64.b64decode, content.split(b","))
            )
        except binascii.Error:
            continue  # It is then looked for as a file, and reported if missing.
    return facts
