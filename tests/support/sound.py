"""Making tones, and listening to a game."""

import io
import wave

import numpy as np

from skatemod.sim.audio.mixer import Mixer


class Listening:
    def __init__(self, game):
        self._data = bytearray()
        self.mixer = Mixer(game, self._data.extend)

    def samples(self):
        return np.frombuffer(bytes(self._data), "<i2").reshape(-1, 2) / 32768


def tone(hz=400, seconds=0.5, level=0.5, rate=8000, channels=(1,)):
    """A WAV file. `channels` holds each channel's share of the level."""
    samples = level * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((len(channels), 2, rate, 0, "NONE", ""))
        sound.writeframes((np.outer(samples, channels) * 32767).astype("<i2").tobytes())
    return stream.getvalue()


def pitch_hz(samples):
    size = 1 << 20
    return np.abs(np.fft.rfft(samples * np.hanning(len(samples)), size)).argmax() * 48_000 / size
