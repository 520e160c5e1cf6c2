"""A mod's id and name, derived from whatever its folder is called."""

import re
import unicodedata
import zlib

from ..game.keys import MAX_KEY_BYTES, key_problem

_MAX_NAME_BYTES = 120
_FALLBACK_NAME = "My Mod"
_INVISIBLE = ("Cc", "Cs", "Zl", "Zp")
# Letters that Unicode does not split into a base letter and an accent.
_WHOLE_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "ł": "l", "þ": "th", "ı": "i"}
)


def mod_name(title: str) -> str:
    """`title` as a name that mod.json accepts and that fits on one line."""
    # macOS hands out file names with their accents split off.
    composed = unicodedata.normalize("NFC", title)
    visible = "".join(" " if unicodedata.category(c) in _INVISIBLE else c for c in composed)
    fitting = " ".join(visible.split()).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    return fitting.strip() or _FALLBACK_NAME


def mod_id(title: str) -> str:
    """A valid id that resembles `title`, or `title` itself if that is valid."""
    if key_problem(title) is None:
        return title
    name = mod_name(title)
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_WHOLE_LETTERS)
    unaccented = "".join(c for c in letters if not unicodedata.combining(c))
    slug = "-".join(re.findall("[a-z0-9_]+", unaccented))
    if not slug or any(c.isalnum() and not c.isascii() for c in unaccented):
        # The game rejects both of two mods with one id, so names in other scripts must differ.
        suffix = f"-{zlib.crc32(name.encode()):08x}"
        return (slug or "mod")[: MAX_KEY_BYTES - len(suffix)] + suffix
    slug = slug[:MAX_KEY_BYTES].rstrip("-")
    return slug if key_problem(slug) is None else f"{slug}-mod"
