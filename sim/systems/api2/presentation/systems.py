"""The systems behind `sdk.ui`, `sdk.graphics`, `sdk.audio` and `sdk.camera`."""

from typing import TYPE_CHECKING

from ....core.system import System

if TYPE_CHECKING:
    from ....core.game import Game


def systems(game: "Game") -> list[System]:
    if game.build.api == 1:
        return []
    from .audio import Audio
    from .camera import Camera
    from .effects import Effects
    from .menus import Menus
    from .meshes import Meshes
    from .screen import Screen

    return [system(game) for system in (Screen, Menus, Meshes, Effects, Camera, Audio)]
