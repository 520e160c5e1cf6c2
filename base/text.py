"""Turning a text file's bytes into text, whichever editor saved it."""

import json
import math
from typing import NamedTuple


class Decoded(NamedTuple):
    """A file's text, and the name of the Python codec that it was read with."""

    text: str
    encoding: str


def decode_text(data: bytes) -> Decoded:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte order mark, or a Windows code page."""
    from charset_normalizer import from_bytes

    # Validity decides, not how plausible the text looks, or dense Lua could pass for another
    # encoding: hence the tiny sample and no threshold. Every byte is valid Latin-1.
    match = from_bytes(
        data,
        cp_isolation=[json.detect_encoding(data).removesuffix("-sig"), "cp1252", "latin_1"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    )[0]
    return Decoded(str(match), match.encoding)
