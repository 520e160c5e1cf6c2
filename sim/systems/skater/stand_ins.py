"""What a report says when a run relied on a part of the stand-in skater."""

PLAYER = (
    "player: a capsule with speeds, a jump and a score of our own stands in for the game's skater"
)
RIG = (
    "rig: the masses, sizes, limits and pose of the skater's parts are our own, so impacts and"
    " joint loads differ from the game's"
)
CATALOGS = (
    "graphs and scoring: small catalogs of the right shape, whose names and indices are not the"
    " game's"
)
