"""Fields that a model's JSON gives twice, which the game's glTF library refuses."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from ...base.gltf.schema import Gltf


def repeated_fields(text: bytes, gltf: Gltf) -> list[str]:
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
