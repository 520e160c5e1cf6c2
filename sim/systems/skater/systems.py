"""The skater's systems, in the order in which their hooks run."""

from typing import TYPE_CHECKING

from ...core.system import System
from .api1 import Api1Player
from .api2 import Api2Player
from .attachment import Attachment
from .engine import EngineAccess
from .player import Player
from .rig_access import RigAccess
from .volumes import Volumes

if TYPE_CHECKING:
    from ...core.game import Game


def systems(game: "Game") -> list[System]:
    player = Player(game)
    if game.build.api == 1:
        return [player, Api1Player(game, player)]
    kinds = (Api2Player, Attachment, Volumes, RigAccess, EngineAccess)
    return [player, *(kind(game, player) for kind in kinds)]
