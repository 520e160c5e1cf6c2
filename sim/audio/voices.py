"""The samples of an API 2 voice, and how loud it is in each ear."""

import math

import numpy as np
from numpy.typing import NDArray

from ...base.geometry.vectors import FORWARD, LEFT, UP, add_scaled, cross, normalized, sub
from ..systems.api2.presentation.camera import View
from ..systems.api2.presentation.voice import Voice
from .wav_file import FULL_SCALE, SAMPLE_RATE

_EAR_GAP_M = 0.2


def voice_samples(voice: Voice, count: int) -> NDArray[np.float64]:
    """One frame of a voice, with a column for each channel of its clip."""
    clip = voice.clip
    stored = np.frombuffer(clip.samples, "<i2").reshape(-1, clip.channels)
    places = (voice.playhead + voice.rate / SAMPLE_RATE * np.arange(count)) * clip.rate
    before = places.astype(int)
    mode = "wrap" if voice.options["loop"] else "clip"
    early, late = (stored.take(at, axis=0, mode=mode).astype(float) for at in (before, before + 1))
    samples = early + (late - early) * (places - before)[:, None]
    if not voice.options["loop"]:
        samples[before >= len(stored)] = 0
    return np.multiply(samples, voice.gain / FULL_SCALE, dtype=np.float64)


def ear_gains(view: View, voice: Voice) -> tuple[float, float]:
    """The share of a positional voice that reaches the left ear and the right."""
    (eye, aim), emitter = view, voice.emitter
    leftward = normalized(cross(UP, sub(aim, eye) if aim else FORWARD), LEFT)
    left, right = (
        math.dist(emitter, add_scaled(eye, leftward, side * _EAR_GAP_M / 2)) for side in (1, -1)
    )

    def gain(distance: float, other: float) -> float:
        pan = 0.75 + (other - distance) / _EAR_GAP_M / 4
        if voice.native:
            return pan * voice.reach_level(math.dist(emitter, eye))
        return pan / max(distance * voice.options["spatial_scale"], 1.0) ** 2

    return gain(left, right), gain(right, left)
