"""The sounds that `sdk.audio` plays."""

import struct
from dataclasses import dataclass
from typing import NoReturn

from ..codes.media import WAV_FORMAT
from ..limits import MAX_WAV_RATE, MAX_WAV_SECONDS, MIN_WAV_RATE, WAV_BYTES
from ..package.files import PackageFiles, refuse_file

_MIN_FILE_BYTES = 44
_GAME_TEXT = "Audio requires a valid PCM16 WAV: 1-2 channels, 8-48 kHz, 0-30 seconds"
_CONVERT = 'export it as "WAV, signed 16-bit PCM", mono or stereo, at 8000 to 48000 Hz'
_IMPOSTORS = {b"OggS": "Ogg", b"ID3": "MP3", b"\xff\xfb": "MP3", b"fLaC": "FLAC", b"FORM": "AIFF"}
_ENCODINGS = {3: "floating-point samples", 0xFFFE: "the WAVE_FORMAT_EXTENSIBLE header"}


@dataclass(frozen=True)
class Wav:
    """A decoded sound. `samples` are interleaved, 16-bit and little-endian."""

    channels: int
    rate: int
    samples: bytes

    @property
    def seconds(self) -> float:
        return len(self.samples) / (2 * self.channels * self.rate)


def load_wav(files: PackageFiles, path: str) -> Wav:
    return parse_wav(files.read(path, WAV_BYTES), path)


def parse_wav(data: bytes, path: str, max_seconds: int = MAX_WAV_SECONDS) -> Wav:
    chunks = _chunks(data, path)
    channels, rate = _format(chunks[b"fmt "], path)
    wav = Wav(channels, rate, chunks[b"data"])
    if not wav.samples:
        _refuse(path, "has no samples")
    if len(wav.samples) % (2 * channels):
        _refuse(path, "ends in the middle of a sample")
    if wav.seconds > max_seconds:
        _refuse(path, f"lasts {wav.seconds:.6g} s", f"cut it to {max_seconds} s, or loop a part")
    return wav


def _chunks(data: bytes, path: str) -> dict[bytes, bytes]:
    if data[:4] != b"RIFF" or data[8:12] != b"WAVE":
        kind = next((name for start, name in _IMPOSTORS.items() if data.startswith(start)), None)
        _refuse(path, f"is {kind} under another name" if kind else "is not a WAV file")
    declared = int.from_bytes(data[4:8], "little") + 8
    if declared != len(data) or len(data) < _MIN_FILE_BYTES:
        _refuse(path, f"is {len(data):,} bytes long, and its header says {declared:,}")
    chunks = {}
    at = 12
    while at < len(data):
        name, size = data[at : at + 4], int.from_bytes(data[at + 4 : at + 8], "little")
        start, at = at + 8, at + 8 + size + size % 2
        if at > len(data):
            _refuse(path, "has a chunk that runs past the end of the file")
        if name in chunks:
            _refuse(path, f"has two `{name.decode()}` chunks")
        if name in (b"fmt ", b"data"):
            chunks[name] = data[start : start + size]
    for name in (b"fmt ", b"data"):
        if name not in chunks:
            _refuse(path, f"has no `{name.decode()}` chunk")
    return chunks


def _format(chunk: bytes, path: str) -> tuple[int, int]:
    if len(chunk) < 16:
        _refuse(path, "has a format chunk that is cut short")
    encoding, channels, rate, byte_rate, block, bits = struct.unpack_from("<HHIIHH", chunk)
    faults = {
        f"has {_ENCODINGS.get(encoding, 'compressed samples')}": encoding != 1,
        f"is {bits}-bit": bits != 16,
        f"has {channels} channels": channels not in (1, 2),
        f"is sampled at {rate} Hz": not MIN_WAV_RATE <= rate <= MAX_WAV_RATE,
    }
    if found := [text for text, applies in faults.items() if applies]:
        _refuse(path, " and ".join(found))
    if chunk[16:] not in (b"", b"\0\0"):
        _refuse(path, "has an extended format chunk")
    if block != 2 * channels or byte_rate != block * rate:
        _refuse(path, "has a block size or byte rate that does not fit its format")
    return channels, rate


def _refuse(path: str, complaint: str, help: str = _CONVERT) -> NoReturn:
    refuse_file(WAV_FORMAT, path, f"the sound {complaint}", help, f"{path}: {_GAME_TEXT}")
