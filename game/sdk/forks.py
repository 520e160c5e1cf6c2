"""Names that other forks of the game add without changing the API number.

Only the names are known, so that a mod that uses one is told so instead of offered a spelling.
"""

_GUIPEGORARO = "the fork Guipegoraro/skate-3-rust-engine"
_SLEEPENSKATES = "the fork sleepenskates/skate-3-rust-engine"
_BRANCH = "a later branch of API 1"

NAMES = {
    1: {
        **dict.fromkeys(("player.impulse", "player.scale", "physics.gravity"), _GUIPEGORARO),
        "ui.font": _SLEEPENSKATES,
        "scene.held_cube": _BRANCH,
    },
    2: {
        "input.capture": "the fork goustkor/skate-3-rust-engine",
        **dict.fromkeys(
            ("music.spotify", "challenges.add"), "a later branch of the api2-late fork"
        ),
    },
}
"""By API, where each name under `sdk` comes from."""

MEMBERS = {
    1: {
        ("Snapshot", "font"): _SLEEPENSKATES,
        **{("trainer.apply", f"endless_{n}"): _BRANCH for n in ("flips", "air_check", "flip_max")},
    },
    2: {},
}
"""The same for the fields of one of the game's tables, and for a function's options."""

EXTRA_ARGUMENTS = {"vehicle.spawn": "the fork chasesfloorboard/skate-3-rust-engine"}
"""The functions to which a fork adds a last argument."""
