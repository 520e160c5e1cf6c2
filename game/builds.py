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
    rider_safety: bool = False
    tyres: bool = False
    bikes: bool = False
    late: bool = False

    @property
    def memory_bytes(self) -> int:
        return (8 if self.api == 1 else 16) * MIB

    @property
    def instruction_units(self) -> int:
        """How many counts of `INSTRUCTIONS_PER_UNIT` one callback may use."""
        return 100 if self.api == 1 else 800


API1 = Build("api1", 1, "Vehicle SDK v1")
API1_SAFETY = Build("api1-safety", 1, "vehicles that eject their rider", rider_safety=True)
API1_TYRES = Build("api1-tyres", 1, "the later tyre model", rider_safety=True, tyres=True)
API1_BIKES = Build("api1-bikes", 1, "bikes", rider_safety=True, tyres=True, bikes=True)
API2 = Build("api2", 2, "the General API")
API2_LATE = Build("api2-late", 2, "accepts {} for lists, and enabled_by_default", late=True)

BUILDS = {b.name: b for b in (API1, API1_SAFETY, API1_TYRES, API1_BIKES, API2, API2_LATE)}
"""Oldest first."""


def build_named(name: str) -> Build:
    if name not in BUILDS:
        raise SkatemodError(f"unknown game build {name!r}", f"use one of {', '.join(BUILDS)}")
    return BUILDS[name]
