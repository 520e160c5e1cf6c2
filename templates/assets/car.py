"""The car template's files: the kart's model and definition, and the sound of an engine."""

import io
import math
import struct
import wave

from . import kart

_RATE = 24000
_FIRINGS_PER_SECOND = 60
_CYLINDERS = (1.0, 0.72, 0.9, 0.8)  # uneven firing gives the burble
_SECONDS = 0.4  # a whole number of engine cycles, so that the loop has no click


def files() -> dict[str, bytes]:
    return {**kart.files(), "vehicle.json": kart.DEFINITION.read_bytes(), "engine.wav": _engine()}


def _exhaust(firings: float) -> float:
    """The sound after that many firings. Each rings the pipe, and fades before the next."""
    since = firings % 1
    ring = math.sin(math.tau * 2 * since) + 0.45 * math.sin(math.tau * 5 * since)
    return _CYLINDERS[int(firings) % len(_CYLINDERS)] * ring * (1 - since) ** 1.5


def _engine() -> bytes:
    times = (frame / _RATE for frame in range(round(_SECONDS * _RATE)))
    samples = [round(20000 * _exhaust(time * _FIRINGS_PER_SECOND)) for time in times]
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((1, 2, _RATE, 0, "NONE", ""))
        sound.writeframes(struct.pack(f"={len(samples)}h", *samples))
    return stream.getvalue()
