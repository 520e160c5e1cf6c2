"""Reading glTF leniently. What the game would refuse is forgiven, as we write a new file."""

import base64
import json
from itertools import islice
from typing import Any
from urllib.parse import unquote

import msgspec

from ..errors import SkatemodError
from ..gltf.container import BINARY_CHUNK, JSON_CHUNK, MAGIC, glb_chunks
from ..gltf.document import Decompressed, GltfDocument, item, member
from ..gltf.limits import CorruptModel
from ..gltf.schema import Gltf, GltfPrimitive, Index
from ..text import decode_text
from .download import Download, read_image_file
from .meshopt import Meshopt, decode_view
from .native import decode_draco, run_decoder

_GLTF_1 = "it is glTF 1, and only glTF 2 can be read"
_FIELDS_READ = {
    "asset": "version copyright extras",
    "scenes": "nodes",
    "nodes": "name children mesh skin matrix translation rotation scale weights extensions extras",
    "meshes": "name primitives weights",
    "skins": "joints inverseBindMatrices",
    "accessors": "componentType count type bufferView byteOffset normalized sparse",
    "bufferViews": "buffer byteLength byteOffset byteStride extensions",
    "buffers": "uri",
    "textures": "source sampler extensions",
    "images": "name uri bufferView",
}
"""Only these are held against the schema, so a fault in any other field does no harm."""
_DEFAULTS = {"version": "2.0", "nodes": [], "primitives": []}


class _Draco(msgspec.Struct, rename="camel"):
    """The Draco extension's JSON on a primitive."""

    buffer_view: Index
    attributes: dict[str, Index]


class LenientDocument(GltfDocument):
    """A downloaded glTF or GLB file, which may be compressed with meshopt or Draco."""

    def __init__(self, download: Download, name: str) -> None:
        text, binary = _split(download.read(name))
        document = _parse_json(text)
        super().__init__(name, document, _typed(document), binary)
        self._download = download
        self._decompressed_views: dict[int, memoryview] = {}

    def read_buffer(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            try:
                return base64.b64decode(unquote(uri.partition(",")[2]) + "==")
            except ValueError as error:
                raise CorruptModel("a data: URI is not valid base64") from error
        for spelling in (unquote(uri), uri):
            if name := self._download.find(spelling, self.name):
                return self._download.read(name)
        raise SkatemodError(
            f"{self.name} needs {uri[:200]}, which is not in the model's folder",
            "put it beside the model; nothing is downloaded or read from other folders",
        )

    def read_image(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return self.read_buffer(uri)
        return read_image_file(self._download, unquote(uri), self.name)

    def view(self, index: int) -> memoryview:
        extensions = item(self.gltf.buffer_views, index, "buffer view").extensions
        found = (member(extensions, f"{by}_meshopt_compression", Meshopt) for by in ("EXT", "KHR"))
        if not (packed := next(filter(None, found), None)):
            return super().view(index)
        if index not in self._decompressed_views:
            data = self._slice(index, packed.buffer, packed.byte_offset, packed.byte_length)
            self.charge(packed.count * packed.byte_stride)
            self._decompressed_views[index] = memoryview(decode_view(bytes(data), packed))
        return self._decompressed_views[index]

    def decompress(self, primitives: list[GltfPrimitive]) -> dict[int, Decompressed]:
        jobs = {}
        for primitive in primitives:
            if draco := member(primitive.extensions, "KHR_draco_mesh_compression", _Draco):
                self.charge(len(data := self.view(draco.buffer_view)))
                jobs[id(primitive)] = (bytes(data), draco.attributes)
        results = run_decoder("Draco", decode_draco, list(jobs.values())) if jobs else []
        return dict(zip(jobs, results, strict=True))


def _split(data: bytes) -> tuple[bytes, memoryview | None]:
    """The JSON text and the binary chunk, in either order."""
    if not data.startswith(MAGIC):
        return data, None
    if data[4:8] == b"\1\0\0\0":
        raise CorruptModel(_GLTF_1)
    chunks = {}
    for kind, content, missing in islice(glb_chunks(data), 2):
        if missing:
            raise CorruptModel(f"it is cut short: {len(data):,} of {len(data) + missing:,} bytes")
        chunks[kind] = content
    if JSON_CHUNK not in chunks:
        raise CorruptModel("it has no JSON chunk")
    return bytes(chunks[JSON_CHUNK]).rstrip(b"\0"), chunks.get(BINARY_CHUNK)


def _parse_json(text: bytes) -> Any:
    try:
        return json.loads(decode_text(text).text, parse_constant=lambda _: 0)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise CorruptModel(f"its JSON is broken at {place}: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise CorruptModel("its JSON is nested too deeply, or a number is too long") from error


def _typed(document: Any) -> Gltf:
    def pruned(entry: Any, fields: list[str]) -> Any:
        if not isinstance(entry, dict):
            return entry
        return {key: value for key, value in (_DEFAULTS | entry).items() if key in fields}

    if not isinstance(document, dict) or "asset" not in document:
        raise CorruptModel("it is JSON, but has no glTF `asset`")
    if str((member(document, "asset", dict) or {}).get("version")).startswith("1"):
        raise CorruptModel(_GLTF_1)
    core = {"scene": document.get("scene")}
    for table, names in _FIELDS_READ.items():
        value, fields = document.get(table, []), names.split()
        is_table = isinstance(value, list)
        core[table] = [pruned(e, fields) for e in value] if is_table else pruned(value, fields)
    try:
        return msgspec.convert(core, Gltf, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise CorruptModel(str(error)) from error
