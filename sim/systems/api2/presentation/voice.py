"""One sound as it plays: its place in the clip, its fades and its smoothed controls."""

import math
from dataclasses import dataclass
from typing import Any

from .....base.geometry.vectors import ZERO, Vec3
from .....game.formats.wav import Wav

DEFAULT_FALLOFF = {"radius": 40.0, "core": 0.0, "curve": "squared"}
_CURVE_POWERS = {"squared": 2, "linear": 1, "flat": 0}
_VOLUME_SMOOTHING_S = 0.012
_PITCH_SMOOTHING_S = 0.025


@dataclass
class FadeOut:
    seconds: float
    left: float


class Voice:
    def __init__(self, clip: Wav, options: dict[str, Any], native: bool = False) -> None:
        self.clip = clip
        self.native = native
        """Whether the game's own mixer plays it, and not Bevy's."""
        self.options = {**options, "position": options["position"] or ZERO}
        """Those of `sdk.audio.play`, with every update applied."""
        self.emitter: Vec3 = ZERO
        """Where it sounds, in the world."""
        self.playhead = 0.0
        """Seconds into the clip."""
        self.playing = False
        self.gain = 0.0
        """The linear loudness in this frame, fades included."""
        self.rate: float = options["pitch"]
        """Seconds of the clip per second in this frame."""
        self.fade_out: FadeOut | None = None
        self._volume: float = 0.0 if options["fade_in"] else options["volume"]
        self._age = 0.0

    def reach_level(self, distance: float) -> float:
        """In the game's own mixer: the share of its volume that is left at that distance."""
        falloff = self.options["falloff"] or DEFAULT_FALLOFF
        core, out = falloff["core"], distance / falloff["radius"]
        if not out < 1:
            return 0.0
        faded = max(0.0, out - core) / (1 - core) if core < 1 else 0.0
        return (1 - faded) ** _CURVE_POWERS[falloff["curve"]]

    def update(self, changes: dict[str, Any]) -> None:
        if self.fade_out is None:
            for name, value in changes.items():
                if value is not None:
                    self.options[name] = value

    def begin_frame(self, dt: float, game_paused: bool) -> None:
        options = self.options
        self.playing = not (game_paused or options["paused"])
        if self.playing:
            self._age += dt
        self._volume = _approach(self._volume, options["volume"], dt / _VOLUME_SMOOTHING_S)
        self.rate = _approach(self.rate, options["pitch"], dt / _PITCH_SMOOTHING_S)
        self.gain = self._volume
        if self._age < options["fade_in"]:
            self.gain *= self._age / options["fade_in"]
        if self.fade_out:  # it runs on in a pause
            self.fade_out.left -= dt
            self.gain *= max(0.0, self.fade_out.left / self.fade_out.seconds)

    def end_frame(self, dt: float) -> bool:
        """Move through the clip. Returns whether there is more to play."""
        if self.playing:
            self.playhead += self.rate * dt
        if self.options["loop"]:
            self.playhead %= self.clip.seconds
        return self.playhead < self.clip.seconds and not (self.fade_out and self.fade_out.left <= 0)


def _approach(value: float, target: float, time_constants: float) -> float:
    return target + (value - target) * math.exp(-time_constants)
