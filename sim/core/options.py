"""How a simulated game is set up."""

from collections.abc import Mapping
from dataclasses import dataclass, field

DEFAULT_TICKS = 600

SettingValue = bool | int | float | str


@dataclass(frozen=True, kw_only=True)
class GameOptions:
    """The game that mods are loaded into. The defaults are those of `skatemod sim`."""

    map: str = "flat"
    """The name of a built-in map or the path of a map file, as for `sim --map`."""
    fps: float = 60
    """Rendered frames per second. There are always 60 fixed ticks in a second."""
    seed: int = 0
    """Seeds `math.random`."""
    pairs_order: int = 0
    """0 makes `pairs` sort its keys; any other number picks a repeatable shuffle."""
    peers: int = 1
    """Players in all, each with a game of their own."""
    net_delay: int = 0
    """Ticks that state takes to reach another peer."""
    engine: str = "rapier"
    settings: Mapping[str, SettingValue] = field(default_factory=dict)
    """Saved values by `KEY` or `MOD/KEY`, in place before the mods load."""
    capabilities: Mapping[str, int] = field(default_factory=dict)
    """Levels that replace those of `sdk.capabilities`; 0 takes a capability away."""
    coverage: bool = False
    """Count how often each line of the mods runs."""
    recording: str | None = None
    """The path of a log to play. An empty `map` then stands for the one that the log names."""
