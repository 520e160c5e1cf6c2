"""Sounds and textures."""

import struct
import zlib

import pytest

from skatemod.game.errors import Refusal
from skatemod.game.formats.wav import parse_wav
from skatemod.game.models.png import load_png
from skatemod.game.package.files import PackageFiles
from support.mods import write_mod
from support.packages import image, labels, on_load, wav

GOOD = wav()
FORMAT, SAMPLES = GOOD[12:36], GOOD[36:]


def chunk(name, body):
    return name + struct.pack("<I", len(body)) + body


def riff(*chunks):
    return chunk(b"RIFF", b"WAVE" + b"".join(chunks))


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        (wav(rate=8000), wav(rate=7999), "7999 Hz"),
        (wav(rate=48000), wav(rate=48001), "48001 Hz"),
        (wav(channels=2), wav(channels=3), "3 channels"),
        (GOOD, wav(width=3, rate=96000), "24-bit and is sampled at 96000"),
        (wav(frames=240_000), wav(frames=240_001), "lasts 30.0001 s"),
        (wav(frames=1), wav(frames=0), "no samples"),
        (GOOD, GOOD + b"\0", "its header says"),
        (GOOD, b"OggS" + GOOD, "Ogg"),
        (GOOD, GOOD[:20] + b"\3" + GOOD[21:], "floating-point"),
        (GOOD, GOOD[:28] + b"\1" + GOOD[29:], "byte rate"),
        (riff(SAMPLES, FORMAT), riff(FORMAT, SAMPLES, SAMPLES), "two `data`"),
        (GOOD, riff(SAMPLES), "no `fmt `"),
        (
            riff(FORMAT, SAMPLES, chunk(b"LIST", b"odd"), b"\0"),
            riff(FORMAT, SAMPLES, chunk(b"LIST", b"odd")),
            "runs past",
        ),
        (
            riff(chunk(b"fmt ", FORMAT[8:] + b"\0\0"), SAMPLES),
            riff(chunk(b"fmt ", FORMAT[8:] + b"\1\0"), SAMPLES),
            "extended",
        ),
        (GOOD, riff(wav(channels=2)[12:36], chunk(b"data", bytes(6))), "middle of a sample"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wav(good, bad, cause):
    assert parse_wav(good, "a.wav").seconds > 0
    with pytest.raises(Refusal) as raised:
        parse_wav(bad, "a.wav")
    assert cause in raised.value.help
    assert raised.value.text == (
        "a.wav: Audio requires a valid PCM16 WAV: 1-2 channels, 8-48 kHz, 0-30 seconds"
    )


@pytest.mark.parametrize(
    ("data", "game_text"),
    [
        (image(size=(2049, 1)), "Texture dimensions out of range"),
        (image(size=(1, 2049)), "Texture dimensions out of range"),
        (image("JPEG"), "PNG decode failed: the file is JPEG, not PNG"),
        (image()[:-20], "PNG decode failed: the file is a damaged PNG"),
    ],
    ids=["wide", "high", "jpeg", "cut"],
)
def test_png(data, game_text):
    files = PackageFiles({}).with_overlay({"good": image(size=(2048, 1)), "bad": data})

    assert load_png(files, "good") == (2048, 1)
    with pytest.raises(Refusal) as raised:
        load_png(files, "bad")
    assert raised.value.text == game_text


def png_with(name, body, damage=0):
    checksum = struct.pack(">I", zlib.crc32(name + body) ^ damage)
    return image()[:33] + struct.pack(">I", len(body)) + name + body + checksum + image()[33:]


def test_a_pngs_metadata_may_be_huge_or_damaged_but_not_its_palette():
    contents = {
        "huge": png_with(b"zTXt", b"Raw profile\0\0" + zlib.compress(bytes(2_000_000))),
        "damaged": png_with(b"tEXt", b"a\0b", damage=1),
        "palette": png_with(b"PLTE", bytes(3), damage=1),
    }
    files = PackageFiles({}).with_overlay(contents)

    assert load_png(files, "huge") == load_png(files, "damaged") == (2, 2)
    with pytest.raises(Refusal, match="damaged PNG"):
        load_png(files, "palette")


TEXTURED = 'sdk.graphics.mesh_buffer("m", {texture = %s})'


@pytest.mark.parametrize(
    ("statement", "files", "expected"),
    [
        ('sdk.audio.preload("a.wav")', {"a.wav": GOOD}, []),
        ('sdk.audio.preload("a.wav")', {}, ["file-missing"]),
        ('sdk.audio.preload("a.wav")', {"a.wav": wav(width=1)}, ["wav-format"]),
        ('sdk.audio.preload(math.random(2) .. ".wav")', {"1.wav": wav(width=1)}, ["wav-format?"]),
        (TEXTURED % '"a.png"', {"a.png": image()}, []),
        (TEXTURED % '"a.png"', {"a.png": image("BMP")}, ["png-format"]),
        (TEXTURED % '"a.png"', {"a.png": image(size=(2049, 1))}, ["png-size"]),
        (TEXTURED % 'math.random(2) .. ".png"', {"1.png": image(size=(2049, 1))}, ["png-size?"]),
        ("", {"screenshot.png": image(size=(2049, 1))}, []),
        ('sdk.log(sdk.read_text("a.txt"))', {"a.txt": "é"}, []),
        ('sdk.log(sdk.read_text("a.txt"))', {"a.txt": "é".encode("cp1252")}, ["file-encoding"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_lua_names(tmp_path, statement, files, expected):
    assert labels(write_mod(tmp_path, on_load(statement), files=files)) == expected
