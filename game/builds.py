"""The game builds that skatemod knows, and the budgets that each gives a mod."""

from dataclasses import dataclass

from ..base.errors import SkatemodError
from ..base.units import MIB

TICK_SECONDS = 0.0166666  # 60 Hz in the game's 100 ns units, so not exactly 1/60
TICKS_PER_SECOND = 60
COMMANDS_PER_CALLBACK = 128
MAX_TIMERS = 64
INSTRUCTIONS_PER_UNIT = 1000


@dataclass(frozen=True)
class Build:
    """One generation of the game. It accepts mods of exactly one API number."""

    name: str
    api: int
    description: str
    families: tuple[str, ...] = ()
    """What it adds to its API's first build. API 2's are modules of `sdk/api2/families/`."""

    def has(self, family: str) -> bool:
        return family in self.families

    @property
    def rider_safety(self) -> bool:
        return self.has("rider_safety")

    @property
    def tyres(self) -> bool:
        return self.has("tyres")

    @property
    def bikes(self) -> bool:
        return self.has("bikes")

    @property
    def memory_bytes(self) -> int:
        return (8 if self.api == 1 else 16) * MIB

    @property
    def instruction_units(self) -> int:
        """How many counts of `INSTRUCTIONS_PER_UNIT` one callback may use."""
        return 100 if self.api == 1 else 800


_MAIN = (
    "relaxed_formats",
    "controllers",
    "camera_angle",
    "frame_stats",
    "session_marker",
    "triggers",
    "retail_menus",
    "game_audio",
    "world_audio",
)
_LATE = (
    "fitted_teleports",
    "hud",
    "rumble",
    "teleporters",
    "water_look",
    "instant_replay",
    "living_world",
    "music",
    "challenges",
    "career",
    "more_menus",
    "loading_screen",
)

API1 = Build("api1", 1, "Vehicle SDK v1")
API1_SAFETY = Build("api1-safety", 1, "vehicles that eject their rider", ("rider_safety",))
API1_TYRES = Build("api1-tyres", 1, "the later tyre model", (*API1_SAFETY.families, "tyres"))
API1_BIKES = Build("api1-bikes", 1, "bikes", (*API1_TYRES.families, "bikes"))
API2 = Build("api2", 2, "the first General API")
API2_MAIN = Build("api2-main", 2, "the game that players download today", _MAIN)
API2_LATE = Build("api2-late", 2, "the fork with the career and the living world", _MAIN + _LATE)

BUILDS = {
    b.name: b for b in (API1, API1_SAFETY, API1_TYRES, API1_BIKES, API2, API2_MAIN, API2_LATE)
}
"""Oldest first. Each has all the families of the one before, within an API."""


def builds_of(api: int) -> list[Build]:
    return [build for build in BUILDS.values() if build.api == api]


def build_named(name: str) -> Build:
    if name not in BUILDS:
        raise SkatemodError(f"unknown game build {name!r}", f"use one of {', '.join(BUILDS)}")
    return BUILDS[name]
