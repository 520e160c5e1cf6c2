"""The strict policy for a GLB's container and JSON: what the game accepts, and why not."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NoReturn

import msgspec
from msgspec import Struct

from ...base.gltf.container import (
    BINARY_CHUNK,
    CHUNK_HEADER_BYTES,
    HEADER_BYTES,
    JSON_CHUNK,
    MAGIC,
    glb_chunks,
)
from ...base.gltf.schema import Gltf
from ...base.hints import quote
from ...base.source import Span
from ..codes.json_text import JSON_TOO_DEEP
from ..codes.models import MODEL_CONTAINER, MODEL_NOT_EMBEDDED, MODEL_STRUCTURE
from ..codes.package import TOO_LARGE_TO_CHECK
from ..limits import GLB_JSON_VALUES, JSON_DEPTH, SCENE_OBJECTS
from ..package.files import refuse_file
from ..problems import FileRefusal, Problem, raise_first
from .gltf_structure import REEXPORT, required_extension_problems, structure_problems

_JSON_START = HEADER_BYTES + CHUNK_HEADER_BYTES
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_IMPOSTORS = {
    b"version https://git-lfs": ("a Git LFS pointer", "fetch the real file with `git lfs pull`"),
    b"{": ("a text .gltf under another name", REEXPORT),
    b"Kaydara": ("an FBX under another name", REEXPORT),
    b"PK": ("a ZIP under another name", "unpack it"),
}


@dataclass(frozen=True)
class Glb:
    """A model whose indices are all in range. `json` is all of it, `gltf` its typed core."""

    json: dict[str, Any]
    gltf: Gltf
    binary: memoryview

    def node_names(self) -> list[str]:
        return sorted({node.name for node in self.gltf.nodes if node.name is not None})

    def mesh_names(self) -> list[str]:
        return sorted({mesh.name for mesh in self.gltf.meshes if mesh.name is not None})


def parse_glb(data: bytes, path: str) -> Glb:
    glb, problems = read_glb(data, path, read_json_chunk(data, path))
    raise_first(problems)
    assert glb is not None
    return glb


def read_json_chunk(data: bytes, path: str) -> Any:
    """The model's JSON. This is as far as the game looks before it starts loading."""
    if len(data) < _JSON_START or data[:4] != MAGIC:
        known = (found for start, found in _IMPOSTORS.items() if data.startswith(start))
        what, help = next(known, ("not a GLB" if data else "empty", REEXPORT))
        refuse_file(MODEL_CONTAINER, path, f"the model is {what}", help)
    if (version := int.from_bytes(data[4:8], "little")) != 2:
        _refuse(path, f"is GLB version {version}, not 2")
    text = _json_text(data)
    if next(glb_chunks(data)).missing_bytes:
        _refuse(path, "is cut short inside its JSON")
    if sum(map(text.count, (b",", b"[", b"{"))) > GLB_JSON_VALUES:
        message = f"the model's JSON has more than {GLB_JSON_VALUES:,} values"
        refuse_file(TOO_LARGE_TO_CHECK, path, message, "join its objects into fewer")
    try:
        document = msgspec.json.decode(text)
    except RecursionError:
        document = None
    except ValueError as error:
        if text.endswith(b"\0"):
            _refuse(path, "pads its JSON with zero bytes, where only spaces may be")
        if text.startswith(b"\xef\xbb\xbf"):
            _refuse(path, "has a byte order mark (BOM) before its JSON")
        _refuse(path, f"has invalid JSON: {error}")
    brackets = _STRING.sub(b"", text).translate(None, _NOT_BRACKETS)
    if max(accumulate(1 if b in b"[{" else -1 for b in brackets), default=0) > JSON_DEPTH:
        message = f"the model's JSON is nested more than {JSON_DEPTH} deep"
        refuse_file(JSON_TOO_DEEP, path, message, REEXPORT)
    for name, table in document.items() if isinstance(document, dict) else ():
        if isinstance(table, list) and len(table) > SCENE_OBJECTS:
            message = f"the model has more than {SCENE_OBJECTS:,} items in {quote(name)}"
            refuse_file(TOO_LARGE_TO_CHECK, path, message, "join its objects into fewer")
    return document


def embedding_problems(document: Any, path: str) -> list[Problem]:
    """A problem for each `uri`: a vehicle's model may have none, not even a data: one."""
    problems = []
    for table in ("buffers", "images"):
        items = document.get(table) if isinstance(document, dict) else None
        for index, item in enumerate(items if isinstance(items, list) else ()):
            if isinstance(item, dict) and "uri" in item:
                message = f"{table}[{index}] has the uri {quote(str(item['uri']))}"
                help = f"keep all data in the GLB's binary chunk: {REEXPORT}"
                problems.append(Problem(MODEL_NOT_EMBEDDED, Span(path), message, help))
    return problems


def read_glb(data: bytes, path: str, document: Any) -> tuple[Glb | None, list[Problem]]:
    """The model, or None if its structure is broken, and the game's reasons to refuse it."""
    problems = required_extension_problems(document, path)
    try:
        binary = _binary_chunk(data, path)
        gltf = msgspec.convert(document, Gltf)
    except FileRefusal as refusal:
        return None, [*problems, refusal.problem]
    except msgspec.ValidationError as error:
        message = f"the model is not valid glTF: {str(error).replace('`$.', '`')}"
        faults = [Problem(MODEL_STRUCTURE, Span(path), message, REEXPORT)]
        return None, problems or faults
    for place in _repeated_fields(_json_text(data), gltf):
        message = f"the model's JSON gives `{place}` twice"
        problems.append(Problem(MODEL_STRUCTURE, Span(path), message, REEXPORT))
    # A required extension is why core data is absent, so that is not a second mistake.
    if faults := structure_problems(gltf, len(binary), path):
        return None, problems or faults
    return Glb(document, gltf, binary), problems


def _json_text(data: bytes) -> bytes:
    return bytes(next(glb_chunks(data)).data)


def _binary_chunk(data: bytes, path: str) -> memoryview:
    if not HEADER_BYTES <= (total := int.from_bytes(data[8:12], "little")) <= len(data):
        _refuse(path, f"is {len(data):,} bytes long, and its header says {total:,}")
    chunks = glb_chunks(data)
    if (first := next(chunks)).kind != JSON_CHUNK:
        _refuse(path, "does not start with a JSON chunk")
    if len(data) == _JSON_START + len(first.data):
        return memoryview(b"")
    if not (second := next(chunks, None)) or second.kind != BINARY_CHUNK:
        _refuse(path, "has a second chunk that is not binary data")
    if second.missing_bytes:
        _refuse(path, "is cut short inside its binary data")
    return second.data


def _refuse(path: str, complaint: str) -> NoReturn:
    refuse_file(MODEL_CONTAINER, path, f"the model {complaint}", REEXPORT)


def _repeated_fields(text: bytes, gltf: Gltf) -> list[str]:
    """The paths of repeated fields. Free keys, as in `attributes` or `extras`, may repeat."""
    repeats: dict[int, list[str]] = {}
    kept: list[dict[str, Any]] = []  # so that no other object gets one of their ids

    def note_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(made := dict(pairs)) < len(pairs):
            counts = Counter(key for key, _ in pairs)
            repeats[id(made)] = [key for key in made if counts[key] > 1]
            kept.append(made)
        return made

    def places(typed: Any, raw: Any, place: str) -> Iterator[str]:
        if isinstance(typed, list):
            for index, pair in enumerate(zip(typed, raw, strict=True)):
                yield from places(*pair, f"{place}[{index}]")
        elif isinstance(typed, Struct):
            fields = dict(zip(typed.__struct_encode_fields__, typed.__struct_fields__, strict=True))
            for key in repeats.get(id(raw), ()):
                if key in fields or key == "extras":
                    yield f"{place}.{key}"
            for key in (key for key in fields if key in raw):
                yield from places(getattr(typed, fields[key]), raw[key], f"{place}.{key}")

    document = json.loads(text, object_pairs_hook=note_repeats, parse_int=str)
    return [place[1:] for place in places(gltf, document, "")] if repeats else []
