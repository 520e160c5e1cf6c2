"""The systems of API 2 physics."""

from typing import TYPE_CHECKING

from ...core.system import System
from .denting import Denting
from .forces import Forces
from .joints import Joints
from .lost_bodies import LostBodies
from .queries import Queries
from .spawning import Spawning
from .system import Dynamics

if TYPE_CHECKING:
    from ...core.game import Game


def systems(game: "Game") -> list[System]:
    if game.build.api == 1:
        return []
    return [
        kind(game) for kind in (Dynamics, Spawning, Forces, Joints, Queries, Denting, LostBodies)
    ]
