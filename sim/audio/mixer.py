"""Adding up a game's sounds, frame by frame."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ...base.hints import listing
from ...game.codes.sim import AUDIO_CLIPPING
from ..core.commands import CallSite
from ..systems.api1.vehicles.host import VehicleHost
from ..systems.api2.presentation.audio import Audio
from ..systems.api2.presentation.camera import Camera
from .voices import ear_gains, voice_samples
from .wav_file import CHANNELS, FULL_SCALE, SAMPLE_RATE

if TYPE_CHECKING:
    from ..games.game import SimGame
    from .engine import EngineVoice

_Samples = NDArray[np.float64]
_Sounds = dict[tuple[str, str], _Samples]
"""By mod and key, with one column or two."""

_ONLY_MODS = "sound: only the mods' sounds are mixed, at a master volume of 1"
_SPATIAL = (
    "spatial sound: our own panning and fall-off with distance, heard from a camera that has no "
    "lag; the game's levels may differ"
)


class Mixer:
    """Hands every frame's 16-bit samples to `write`. It changes nothing in the game."""

    def __init__(self, game: "SimGame", write: Callable[[bytes], object]) -> None:
        self._game, self._write = game, write
        self._frames = 0
        self.samples = 0
        self.peak = 0.0
        """Before clipping; 1 is full scale."""
        self.clipped = 0
        self._clipping_until = 0
        game.reporter.approximate(_ONLY_MODS)
        if game.build.api == 1:
            from .engine import EngineVoice

            engine = EngineVoice()
            game.system(VehicleHost).on_frame.append(lambda dt: self._mix_engine(engine, dt))
        else:
            game.system(Audio).on_frame.append(lambda dt, voices: self._mix_voices())

    def fill_to(self, seconds: float) -> None:
        """Add silence up to `seconds`, as the last frame may end before the last tick."""
        self._mix({}, max(round(seconds * SAMPLE_RATE) - self.samples, 0))

    def _next_count(self) -> int:
        self._frames += 1
        return round(self._frames * SAMPLE_RATE / self._game.options.fps) - self.samples

    def _mix_engine(self, engine: "EngineVoice", dt: float) -> None:
        game, count = self._game, self._next_count()
        hosted = game.system(VehicleHost).seat.hosted
        if hosted and hosted.vehicle.definition.engine_audio.profile != "generic":
            game.reporter.approximate(
                "engine sound: every `profile` is mixed as the generic engine"
            )
        sound = engine.frame(hosted and hosted.vehicle, game.paused or game.replay, dt, count)
        self._mix({} if sound is None else {("", "engine"): sound[:, None]}, count)

    def _mix_voices(self) -> None:
        game, count, view = self._game, self._next_count(), None
        sounds: _Sounds = {}
        for mod, key, voice in game.system(Audio).sounding():
            if not (voice.playing and voice.gain):
                continue
            sound = voice_samples(voice, count)
            if voice.options["spatial"]:
                game.reporter.approximate(_SPATIAL)
                view = view or game.system(Camera).view()
                gains = ear_gains(view, voice)
                sound = sound.mean(axis=1, keepdims=True) * gains
            sounds[mod, key] = sound
        self._mix(sounds, count)

    def _mix(self, sounds: _Sounds, count: int) -> None:
        total = np.zeros((count, CHANNELS))
        for sound in sounds.values():
            total += sound
        np.nan_to_num(total, copy=False)  # from a body that has left the world
        levels = np.abs(total).max(axis=1)
        peak = float(levels.max(initial=0))
        self.peak = max(self.peak, peak)
        if peak > 1:
            self.clipped += int(np.count_nonzero(levels > 1))
            self._warn_of_clipping(sounds, peak)
        pcm = np.clip(np.rint(total * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1)
        self._write(pcm.astype("<i2").tobytes())
        self.samples += count

    def _warn_of_clipping(self, sounds: _Sounds, peak: float) -> None:
        """Warn once for each stretch of clipping."""
        if self.samples >= self._clipping_until:
            loudest = sorted(sounds, key=lambda voice: -np.abs(sounds[voice]).max())
            keys = listing([key for _, key in loudest], 4)
            self._game.reporter.warn(
                AUDIO_CLIPPING,
                f"the sound clips at {self.samples / SAMPLE_RATE:.2f} s: the voices {keys} add up "
                f"to {peak:.2f} of full scale; lower their `volume`",
                CallSite(loudest[0][0]),
            )
        self._clipping_until = self.samples + SAMPLE_RATE
