"""The vehicles' part in a game. API 2 has no vehicle host."""

from typing import TYPE_CHECKING

from ....core.system import System
from .host import VehicleHost
from .input import VehicleInput

if TYPE_CHECKING:
    from ....core.game import Game


def systems(game: "Game") -> list[System]:
    return [VehicleHost(game), VehicleInput(game)] if game.build.api == 1 else []
