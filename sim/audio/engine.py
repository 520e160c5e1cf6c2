"""The engine sound that API 1 synthesises for the vehicle that the player is in."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

from ..systems.api1.vehicles.vehicle import Vehicle
from .wav_file import SAMPLE_RATE

FUNDAMENTAL_HZ = 80
_HARMONICS = {1: 0.48, 2: 0.24, 3: 0.12, 5: 0.06}
_NOISE_LEVEL, _OVERALL_LEVEL = 0.18, 0.65
_NOISE_SMOOTHING = 0.12
_MULTIPLIER, _INCREMENT, _SEED = 1664525, 1013904223, 17
_BLOCK = 8 * SAMPLE_RATE // FUNDAMENTAL_HZ
"""Whole cycles, so that every block has the same tone."""

_PITCH_RATE, _GAIN_RATE = 7.0, 12.0
_MAX_STEP_S = 0.1
_PITCH_WITHOUT_VEHICLE, _LOWEST_PITCH = 0.7, 0.25
_INAUDIBLE = 0.001


@cache
def _block_tables() -> tuple[NDArray[Any], ...]:
    """The tone, and the factors and terms that leap the noise generator to each sample."""
    angles = math.tau * FUNDAMENTAL_HZ / SAMPLE_RATE * np.arange(1, _BLOCK + 1)
    tone = np.sum([level * np.sin(n * angles) for n, level in _HARMONICS.items()], axis=0)
    powers = np.cumprod(np.array([1] + [_MULTIPLIER] * _BLOCK, np.uint32), dtype=np.uint32)
    return tone, powers[1:], np.cumsum(powers[:-1], dtype=np.uint32) * np.uint32(_INCREMENT)


class EngineSynth:
    """An endless mono sound."""

    def __init__(self) -> None:
        self._generator = np.uint32(_SEED)
        self._filter = np.zeros(1)
        self._ahead = np.zeros(0)
        self._fraction = 0.0

    def play(self, count: int, rate: float = 1.0) -> NDArray[Any]:
        """The next samples, when it runs at `rate` times its own speed."""
        places = self._fraction + rate * np.arange(count + 1)
        used, self._fraction = divmod(places[-1], 1)
        while len(self._ahead) < used + 2:
            self._ahead = np.concatenate([self._ahead, self._block()])
        source, self._ahead = self._ahead[: int(used) + 2], self._ahead[int(used) :]
        return np.interp(places[:-1], np.arange(len(source)), source)

    def _block(self) -> NDArray[Any]:
        tone, factors, terms = _block_tables()
        states = factors * self._generator + terms
        self._generator = states[-1]
        noise = states / (2**32 - 1) * 2 - 1
        smoothed, self._filter = lfilter(
            [_NOISE_SMOOTHING], [1, _NOISE_SMOOTHING - 1], noise, zi=self._filter
        )
        return _OVERALL_LEVEL * (tone + _NOISE_LEVEL * smoothed)


class EngineVoice:
    """The synth's pitch and loudness, which follow the throttle and the speed."""

    def __init__(self) -> None:
        self._synth: EngineSynth | None = None
        self._pitch = self._gain = 0.0

    def frame(
        self, vehicle: Vehicle | None, muted: bool, dt: float, count: int
    ) -> NDArray[Any] | None:
        """One frame's samples, or None for silence. `vehicle` is the occupied one."""
        running = vehicle is not None and vehicle.definition.engine_audio.enabled
        pitch, gain = _targets(vehicle) if vehicle and running else (_PITCH_WITHOUT_VEHICLE, 0.0)
        dt = min(dt, _MAX_STEP_S)
        self._pitch += (pitch - self._pitch) * -math.expm1(-_PITCH_RATE * dt)
        self._gain += ((0.0 if muted else gain) - self._gain) * -math.expm1(-_GAIN_RATE * dt)
        if running and self._synth is None:
            self._synth, self._pitch = EngineSynth(), pitch
        elif not running and self._gain < _INAUDIBLE:
            self._synth = None
        if self._synth is None:
            return None
        return self._gain * self._synth.play(count, max(self._pitch, _LOWEST_PITCH))


def _targets(vehicle: Vehicle) -> tuple[float, float]:
    sound, throttle = vehicle.definition.engine_audio, abs(vehicle.controls.throttle)
    pace = min(abs(vehicle.speed) / vehicle.definition.max_speed, 1.0)
    revs = min(0.65 * pace + 0.35 * throttle, 1.0)
    pitch = sound.idle_pitch + (sound.max_pitch - sound.idle_pitch) * revs
    return pitch, sound.volume * (0.22 + 0.65 * throttle + 0.13 * pace)
