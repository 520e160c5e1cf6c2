"""The session marker: a spot that the player sets, and can return to."""

from .....base.errors import SkatemodError
from .....base.geometry.vectors import Vec3
from ....core.host import Host
from ....core.system import System
from ...skater.player import Player


class SessionMarker(System):
    family = "session_marker"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._spot: tuple[Vec3, float] | None = None

    def use(self, action: str) -> None:
        player = self.host.system(Player)
        if action == "placed":
            self._spot = player.position, player.heading
        elif action == "returned":
            if self._spot is None:
                raise SkatemodError("there is no session marker to return to", "place one first")
            player.teleport(*self._spot)
        self.host.queue_event("session_marker", action=action)

    def change_world(self) -> None:
        self._spot = None
