"""API 1's view of the skater's animation, and `sdk.animation.replace`."""

from collections.abc import Mapping
from typing import Any

from ....game.errors import Refusal
from ....game.formats.rider import load_animation
from ....game.rider.bones import BONES, REPLACEABLE_CLIPS
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import System

# The real rates and lengths are in the player's own copy of the retail animations.
_STAND_IN_SLOT = {"fps": 30.0, "frame_count": 30}


class AnimationSlots(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._owners: dict[str, str] = {}
        configured = (package.config.bones for package in host.packages.values())
        host.standing["animation"] = {
            "bone_names": next(filter(None, configured), BONES),
            "slots": dict.fromkeys(sorted(REPLACEABLE_CLIPS), _STAND_IN_SLOT),
        }
        note = "sdk.animation.info() has stand-in clip lengths, and bone names unchecked in a game"
        host.reads.on_first("animation", lambda: host.reporter.approximate(note))

    def handlers(self) -> Mapping[str, Handler]:
        return {"animation": self._replace}

    def _replace(self, command: Command) -> None:
        package = self.host.packages[command.mod]
        clips = load_animation(package.files, command.fields["path"], package.config.bones)
        for name in clips:
            if self._owners.get(name, command.mod) != command.mod:
                raise Refusal(
                    f"the animation {name} is held by the mod {self._owners[name]}",
                    "enable only one mod that replaces it",
                )
        self._owners.update(dict.fromkeys(clips, command.mod))
        self.reporter.approximate(
            "replaced animations are not played, and their fps and frame counts cannot be "
            "compared with the game's, which must match"
        )

    def release(self, mod: str) -> None:
        self._owners = {name: owner for name, owner in self._owners.items() if owner != mod}

    def change_world(self) -> None:
        self._owners = {}

    def describe(self, mod: str) -> dict[str, Any]:
        return {"animations": sorted(name for name, owner in self._owners.items() if owner == mod)}
