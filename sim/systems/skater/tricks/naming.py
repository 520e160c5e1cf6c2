"""A trick's label, joined from its parts by the game's rules."""

import re
from typing import NamedTuple

from .catalog import CATALOG, Listing, label_id

UNLISTED_POINTS = 100
_LABEL_BYTES = 64
_BASE_BYTES = 128
_BARE_SPIN = "ID_TRICK_AIR"
_SPIN_PARTS = re.compile(r"((^| )[fb]s (half-?cab|cab))?( \d+)?( (front|back)flip)?$")
_BY_LETTERS = {re.sub(r"\W", "", name.lower()): listing for name, listing in CATALOG.items()}


class Trick(NamedTuple):
    """A trick as a mod reads it."""

    label: str
    base: str
    """The label's id, without the spin."""
    spin_degrees: int
    points: float


def clipped(text: str, limit_bytes: int) -> str:
    """As much of `text` as fits, in whole characters."""
    return text.encode()[:limit_bytes].decode(errors="ignore")


def listed_trick(listing: Listing, side: str = "") -> Trick:
    """`side` is the FS or BS of a grind."""
    label = f"{side} {listing.name}".strip()
    return Trick(label, label_id(listing.family, label), 0, listing.points)


def air_trick(listing: Listing | None, half_turns: int, *, cab: bool, body_flip: str = "") -> Trick:
    """A trick in the air, or a bare spin. `cab` says that the skater took off fakie."""
    side, degrees = "FS" if half_turns > 0 else "BS", abs(half_turns) * 180
    if body_flip and listing is CATALOG["Superdude"]:
        listing, body_flip = CATALOG["Miracle Whip"], ""
    parts = [listing.name if listing else "" if cab else f"{side} Spin"]
    if cab and half_turns:
        parts.append(f"{side} Half-Cab" if degrees == 180 else f"{side} Cab {degrees}")
    elif half_turns:
        parts.append(str(degrees))
    label = " ".join(filter(None, (*parts, body_flip)))
    base, points = (listing.label_id, listing.points) if listing else (_BARE_SPIN, 0)
    return Trick(label, base, half_turns * 180, points)


def known_trick(label: str) -> Trick | None:
    """The trick that a label names. Letter case, punctuation and an added spin play no part."""
    plain = label.lower().strip()
    without_spin = _SPIN_PARTS.sub("", plain, count=1)
    if without_spin in ("", "fs spin", "bs spin") and plain:
        return Trick(label, _BARE_SPIN, 0, 0)
    letters = re.sub(r"[\W_]", "", without_spin)
    if listing := _BY_LETTERS.get(letters):
        return listed_trick(listing)
    listing = _BY_LETTERS.get(letters[2:])
    if listing and listing.family in ("GRIND", "GRAB") and letters[:2] in ("fs", "bs"):
        return listed_trick(listing, letters[:2].upper())
    return None


def staged_trick(label: str, base: str | None, spin_degrees: int, points: float | None) -> Trick:
    """A trick that a test names. What it leaves out comes from the catalog, or is made up."""
    usual = known_trick(label) or Trick(label, label_id("BASIC", label), 0, UNLISTED_POINTS)
    return Trick(
        clipped(label, _LABEL_BYTES),
        clipped(base or usual.base, _BASE_BYTES),
        spin_degrees,
        usual.points if points is None else points,
    )
