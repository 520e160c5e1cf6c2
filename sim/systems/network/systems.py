"""The network's systems for each API."""

from typing import TYPE_CHECKING

from ...core.system import System
from .published import Api1Published, Published
from .records import SharedRecords

if TYPE_CHECKING:
    from ...core.game import Game


def systems(game: "Game") -> list[System]:
    if game.build.api == 1:
        return [SharedRecords(game), Api1Published(game)]
    from .authority import Authority
    from .replicas import Replicas

    return [Published(game), Authority(game), Replicas(game)]
