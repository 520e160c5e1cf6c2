"""Looping sounds for vehicles. Each is a whole number of its cycles, so that it has no click."""

import io
import math
import struct
import wave
from collections.abc import Callable, Sequence

_RATE = 24000
_SECONDS = 0.4


def _loop(sample_at: Callable[[float], float], level: int = 20000) -> bytes:
    samples = [round(level * sample_at(n / _RATE)) for n in range(round(_SECONDS * _RATE))]
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((1, 2, _RATE, 0, "NONE", ""))
        sound.writeframes(struct.pack(f"={len(samples)}h", *samples))
    return stream.getvalue()


def _exhaust(firings_per_second: float, cylinders: Sequence[float]) -> bytes:
    """Each firing rings the pipe, which dies away before the next. Uneven ones give the burble."""

    def sample_at(time: float) -> float:
        firing, since = divmod(time * firings_per_second, 1)
        ring = math.sin(math.tau * 2 * since) + 0.45 * math.sin(math.tau * 5 * since)
        return cylinders[int(firing) % len(cylinders)] * ring * (1 - since) ** 1.5

    return _loop(sample_at)


def car_engine() -> bytes:
    return _exhaust(60, (1.0, 0.72, 0.9, 0.8))


def motorbike_engine() -> bytes:
    """A twin, which fires twice and then pauses."""
    return _exhaust(45, (1.0, 0.85, 0.25))


def freewheel() -> bytes:
    """A bicycle: the pawl's clicks over the hum of the tyres."""

    def sample_at(time: float) -> float:
        click = math.sin(math.tau * 2400 * time) * math.exp(-20 * (time * 25 % 1))
        return (
            0.6 * click
            + 0.1 * math.sin(math.tau * 90 * time)
            + 0.06 * math.sin(math.tau * 215 * time)
        )

    return _loop(sample_at)


def api1_engine() -> bytes:
    """The tone of API 1's built-in engine at a pitch of 1, without its faint noise."""
    harmonics = {80: 0.48, 160: 0.24, 240: 0.12, 400: 0.06}

    def sample_at(time: float) -> float:
        return 0.65 * sum(level * math.sin(math.tau * hz * time) for hz, level in harmonics.items())

    return _loop(sample_at, 32767)
