"""Images: the textures of mesh buffers, and those inside a model."""

import struct
import warnings
import zlib
from io import BytesIO
from typing import NamedTuple

from ..codes.media import PNG_FORMAT, PNG_SIZE
from ..limits import PNG_BYTES, PNG_SIDE_PIXELS
from ..package.files import PackageFiles, refuse_file

_SIGNATURES = {
    "PNG": b"\x89PNG\r\n\x1a\n",
    "JPEG": b"\xff\xd8\xff",
    "KTX2": b"\xabKTX 20",
    "Radiance": b"#?",
    "WebP": b"RIFF",
    "GIF": b"GIF8",
    "DDS": b"DDS ",
    "BMP": b"BM",
}


class Png(NamedTuple):
    width: int
    height: int


def image_kind(data: bytes | memoryview) -> str | None:
    """The format that an image's first bytes announce."""
    start = bytes(data[:8])
    return next((kind for kind, mark in _SIGNATURES.items() if start.startswith(mark)), None)


def image_damage(data: bytes | memoryview, kind: str, pixels: bool = False) -> str | None:
    """Why `data` is not an image of `kind`, as a phrase; None if it is one.

    A PNG's checksums are tested, and with `pixels` it is decoded as well. Of a JPEG only the
    header is read, and of other kinds only the signature.
    """
    actual = image_kind(data)
    if actual != kind:
        return f"is {actual}, not {kind}" if actual else f"is not a {kind} image"
    if kind == "PNG":
        data = _without_metadata(memoryview(data))
        from PIL.PngImagePlugin import PngImageFile as Reader
    elif kind == "JPEG":
        from PIL.JpegImagePlugin import JpegImageFile as Reader
    else:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            Reader(BytesIO(data)).verify()
            if pixels:
                Reader(BytesIO(data)).load()
    except (OSError, SyntaxError, ValueError, LookupError, EOFError, struct.error, zlib.error):
        return f"is a damaged {kind}"
    return None


def _without_metadata(png: memoryview) -> bytes:
    """The PNG without its profile and text. The game skips damaged ones; Pillow would stop."""
    at = len(_SIGNATURES["PNG"])
    kept = BytesIO()
    kept.write(png[:at])
    while at < len(png):
        chunk = png[at : at + 12 + int.from_bytes(png[at : at + 4])]
        name = bytes(chunk[4:8])
        if name == b"IEND" or not name.isalpha():
            break
        if name[:1].isupper():
            kept.write(chunk)
        at += len(chunk)
    kept.write(png[at:])
    return kept.getvalue()


def load_png(files: PackageFiles, path: str) -> Png:
    data = files.read(path, PNG_BYTES)
    size = Png(int.from_bytes(data[16:20]), int.from_bytes(data[20:24]))
    fits = max(size) <= PNG_SIDE_PIXELS
    if damage := image_damage(data, "PNG", pixels=fits):
        game_text = f"PNG decode failed: the file {damage}"
        refuse_file(PNG_FORMAT, path, f"the texture {damage}", "export it as PNG", game_text)
    if not fits:
        message = f"the texture is {size.width}×{size.height} pixels"
        help = f"scale it down to at most {PNG_SIDE_PIXELS} on each side"
        refuse_file(PNG_SIZE, path, message, help, "Texture dimensions out of range")
    return size
