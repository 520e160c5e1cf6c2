"""The tricks that the stand-in skater knows.

The game's labels and points are on its disc. These names are those that real mods expect, and the
identifiers follow the game's source. docs/tricks.md says which points are known.
"""

import re
from typing import Any, NamedTuple

FAMILIES = ("BASIC", "FLIP", "GRAB", "GRIND", "GROUND_TRICK", "PLANT")


class Listing(NamedTuple):
    """One row of the catalog."""

    name: str
    identifier: str
    family: str
    points: int

    @property
    def label_id(self) -> str:
        return label_id(self.family, self.name)


def label_id(*words: str) -> str:
    return re.sub(r"\W+", "_", "_".join(("ID_TRICK", *words))).upper()


_POPS = (
    ("Kickflip", "kickflip", 100),
    ("Heelflip", "heelflip", 100),
    ("Double Kickflip", "kickflip2", 200),
    ("Double Heelflip", "heelflip2", 200),
    ("Triple Kickflip", "kickflip3", 300),
    ("Triple Heelflip", "heelflip3", 300),
    ("Varial Kickflip", "varialkickflip", 160),
    ("Varial Heelflip", "varialheelflip", 160),
    ("Hardflip", "hardflip", 180),
    ("Inward Heelflip", "inwardheelflip", 180),
    ("360 Flip", "360flip", 250),
    ("Laser Flip", "laserflip", 250),
    ("360 Hardflip", "360hardflip", 280),
    ("360 Inward Heelflip", "360inwardheelflip", 280),
    ("Pop Shuvit", "popshuvit", 60),
    ("FS Pop Shuvit", "fspopshuvit", 60),
    ("360 Pop Shuvit", "360popshuvit", 140),
    ("FS 360 Pop Shuvit", "fs360popshuvit", 140),
    ("Kickflip Underflip", "kickflip_underflip", 220),
    ("Heelflip Underflip", "heelflip_underflip", 220),
)
"""Each also has a nollie variant."""
_OTHER_FLIPS = (
    ("Ollie", "ollie", 10),
    ("Nollie", "nollie", 10),
    ("Late Kickflip", "latekickflip", 150),
    ("Late Heelflip", "lateheelflip", 150),
    ("Late Shuvit", "latebsshuv", 110),
)
_GRABS = (
    ("Melon", "bsgrab", 120),
    ("Nose Grab", "nosegrab", 120),
    ("Seatbelt", "seatbeltgrab", 120),
    ("Method", "bsgrab_left", 150),
    ("Mute", "mutegrab", 120),
    ("Indy", "fsgrab", 120),
    ("Tail Grab", "tailgrab", 120),
    ("Crail", "crailgrab", 120),
    ("Stale", "stalegrab", 120),
    ("Cross Bone", "fsgrab_right", 150),
    ("Double Grab", "dblgrab", 150),
    ("Superdude", "superman", 300),
    ("Airwalk", "nosegrab_airwalk", 200),
    ("Christ Air", "christ_air", 300),
    ("Rocket Air", "rocketair", 200),
    ("Miracle Whip", "superman_flip", 500),
    ("Coffin", "coffin", 40),
)
_GRINDS = (
    ("50-50", "50_50", 20),
    ("Boardslide", "board", 50),
    ("Lipslide", "lip", 60),
    ("Noseslide", "noseslide", 60),
    ("Tailslide", "tailslide", 60),
    ("Blunt Slide", "blunt", 90),
    ("Nose Blunt", "noseblunt", 90),
    ("5-0", "5_o", 40),
    ("Nosegrind", "nosegrind", 40),
    ("Krooked", "crook", 60),
    ("Over-Krooks", "overcrook", 70),
    ("Smith Grind", "smith", 60),
    ("Feeble", "feeble", 60),
    ("Salad", "salad", 60),
    ("Willie", "willy", 60),
    ("Over Willie", "overwilly", 70),
    ("Darkslide", "darkslide", 150),
)
_GROUND = (
    ("Manual", "tailmanual", 40),
    ("Nose Manual", "nosemanual", 40),
    ("FS Powerslide", "fspowerslide", 20),
    ("BS Powerslide", "bspowerslide", 20),
)
_PLANTS = (
    ("FS Fastplant", "fsfastplant", 80),
    ("BS Fastplant", "bsfastplant", 80),
    ("FS Handplant", "fs_handplant", 200),
    ("BS Handplant", "bs_handplant", 200),
)
_NOLLIES = tuple((f"Nollie {name}", f"n_{stem}", points) for name, stem, points in _POPS)

CATALOG = {
    name: Listing(name, identifier, family, points)
    for family, rows in (
        ("FLIP", _OTHER_FLIPS + _POPS + _NOLLIES),
        ("GRAB", _GRABS),
        ("GRIND", _GRINDS),
        ("GROUND_TRICK", _GROUND),
        ("PLANT", _PLANTS),
    )
    for name, identifier, points in rows
}
GRINDS_BY_IDENTIFIER = {identifier: CATALOG[name] for name, identifier, _ in _GRINDS}


def scoring_catalog() -> list[dict[str, Any]]:
    """What `sdk.engine.inspect` gives for `scoring`."""
    return [
        {
            "id": number,
            "identifier": listing.identifier,
            "label": listing.label_id,
            "points": listing.points,
            "type": FAMILIES.index(listing.family),
            "class": FAMILIES.index(listing.family),
            "score_type": 0,
            "variant": 0,
        }
        for number, listing in enumerate(CATALOG.values())
    ]
