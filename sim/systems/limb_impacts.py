"""The ragdoll's impacts, for the run's list of contacts."""

from ...base.geometry.vectors import dot, length
from ..core.entries import ContactChange
from ..core.host import Host
from ..core.system import System
from .dynamics.impacts import HARD_HIT_MPS
from .skater.player import Player
from .skater.rig.contacts import Touch

MIN_IMPACT_MPS = 1.0
"""A ragdoll that settles touches down hundreds of times, more gently than this."""


class LimbImpacts(System):
    """Reports each limb that hits something in a bail, and when the two part."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._player = host.system(Player)
        self._touching: set[tuple[str, str]] = set()

    def before_mods(self, dt: float) -> None:
        rig = self._player.skater.rig
        if not (rig.ragdoll or self._touching):
            return
        pairs: dict[tuple[str, str], list[Touch]] = {}
        for touch in rig.last.touches if rig.ragdoll else ():
            pairs.setdefault((_name_of_other(touch), f"player {touch.member.name}"), []).append(
                touch
            )
        for pair in sorted(self._touching - pairs.keys()):
            self._touching.remove(pair)
            self.reporter.add(ContactChange("end", *pair))
        for pair, touches in pairs.items():
            speed = max(-dot(touch.relative_velocity, touch.normal) for touch in touches)
            if speed >= MIN_IMPACT_MPS and pair not in self._touching:
                self._touching.add(pair)
                self._player.relied_on()
                impulse = sum(length(touch.impulse) for touch in touches)
                self.reporter.add(
                    ContactChange("begin", *pair, speed, impulse, speed >= HARD_HIT_MPS)
                )


def _name_of_other(touch: Touch) -> str:
    if touch.other is None:
        return "ground"
    return touch.other.owner.label if touch.other.owner else "another player"
