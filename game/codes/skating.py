"""The warnings about tricks and grinds that a test stages."""

from . import Group

UNKNOWN_TRICK = Group.SIM.warning(
    "unknown-trick",
    """A test stages a trick or a grind whose name is not in the catalog.

    It is staged all the same, but a mod that compares names would never see this one from a
    player. The names are in [Tricks](tricks.md). The game's disc has more: to stage one of those,
    give its label id as `base`.
    """,
)
GRIND_ON_BODY = Group.SIM.warning(
    "grind-on-body",
    """A test stages a grind on a mod's body, which cannot be ground in the game.

    The game grinds only the rails that were authored into the map. A rail or a ledge that a mod
    builds can be ridden on and jumped over, but it never gives a grind.
    """,
)
