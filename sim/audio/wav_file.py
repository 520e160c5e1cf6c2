"""The sound file of a run: 16-bit stereo, written as it is mixed."""

import struct

from ...project.outputs import OutputKind, marked

SAMPLE_RATE = 48_000
FULL_SCALE = 32768
CHANNELS = 2
_FRAME_BYTES = 2 * CHANNELS
_SIGNATURE = b"LIST" + struct.pack("<I4s4sI10s", 22, b"INFO", b"ISFT", 10, b"skatemod")
"""The chunk that names the software. It tells our recordings from a mod's own sounds."""
MAX_SAMPLES = (2**32 - 1024) // _FRAME_BYTES


def wav_header(samples: int) -> bytes:
    layout = (16, 1, CHANNELS, SAMPLE_RATE, SAMPLE_RATE * _FRAME_BYTES, _FRAME_BYTES, 16)
    size = samples * _FRAME_BYTES
    chunks = b"WAVEfmt " + struct.pack("<IHHIIHH", *layout) + _SIGNATURE
    chunks += b"data" + struct.pack("<I", size)
    return b"RIFF" + struct.pack("<I", len(chunks) + size) + chunks


SOUND = OutputKind("sound recording", marked(_SIGNATURE), (".wav",))
