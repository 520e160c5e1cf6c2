"""Images in the two forms that the game decodes: 8-bit PNG and JPEG."""

import io
import warnings

import numpy as np
from PIL import Image

from .limits import MAX_IMAGE_PIXELS
from .scene import Picture

GAMMA = 2.2
"""Near enough to sRGB's curve."""

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "DDS", "GIF", "PSD", "AVIF", "TGA")
_PNG_BIT_DEPTH_AT = 24
_KTX2_MAGIC = b"\xabKTX 20"


class UnusableImage(Exception):
    """An image cannot be used. The message says why, in words that follow the image's name."""


def decode(data: bytes, near_size: int | None = None) -> Image.Image:
    """The pixels. With `near_size`, a JPEG may come smaller, which is much faster."""
    if data.startswith(_KTX2_MAGIC):
        raise UnusableImage("is KTX2, which skatemod cannot decode")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            Image.init()
            image = Image.open(io.BytesIO(data), formats=[f for f in _FORMATS if f in Image.OPEN])
            if image.width * image.height > MAX_IMAGE_PIXELS:
                raise Image.DecompressionBombError
            if near_size:
                image.draft(None, (near_size, near_size))
            image.load()
    except Image.DecompressionBombError as error:
        raise UnusableImage(f"has more than {MAX_IMAGE_PIXELS:,} pixels") from error
    except Exception as error:  # Pillow's decoders raise many unrelated types on damaged data.
        raise UnusableImage("is damaged or not an image") from error
    return image


def eight_bit(image: Image.Image) -> Image.Image:
    """`image` as RGB, or RGBA if it has transparency."""
    if image.mode.startswith("I"):
        # Pillow would clip 16-bit grey to white instead of scaling it.
        image = Image.fromarray((np.asarray(image).clip(0, 0xFFFF) >> 8).astype(np.uint8))
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def encode(name: str, image: Image.Image, jpeg: bool = False) -> Picture:
    stream = io.BytesIO()
    image.info.pop("icc_profile", None)
    if jpeg:
        image.convert("RGB").save(stream, "JPEG", quality=90)
    else:
        image.save(stream, "PNG", compress_level=4)
    return Picture(name, stream.getvalue(), "image/jpeg" if jpeg else "image/png")


def game_picture(name: str, data: bytes) -> Picture:
    """The same bytes if the game can decode them, else a PNG of the same pixels."""
    image = decode(data, near_size=64)
    if image.format == "PNG" and data[_PNG_BIT_DEPTH_AT] <= 8:
        return Picture(name, data, "image/png")
    if image.format in ("JPEG", "MPO"):
        if image.mode != "CMYK":
            return Picture(name, data, "image/jpeg")
        image = decode(data)
    return encode(name, eight_bit(image))


def with_alpha(colour: Picture | None, opacity: Picture) -> Picture:
    """`colour`, or white, with the alpha of `opacity`, or its brightness if it has none."""
    mask = eight_bit(decode(opacity.data))
    alpha = mask.getchannel("A") if mask.mode == "RGBA" else None
    if alpha is None or alpha.getextrema() == (255, 255):
        alpha = mask.convert("L")
    image = eight_bit(decode(colour.data)) if colour else Image.new("RGB", mask.size, "white")
    image.putalpha(alpha.resize(image.size))
    return encode((colour or opacity).name, image)


def halve(picture: Picture) -> tuple[int, int] | None:
    """Shrink `picture` in place and return its new size, unless it is tiny already."""
    image = eight_bit(decode(picture.data))
    if max(image.size) <= 64:
        return None
    # Band by band, as a texture's alpha is often not coverage and must not weight its colours.
    image = Image.merge(image.mode, [band.reduce(2) for band in image.split()])
    picture.data = encode(picture.name, image, picture.mime_type == "image/jpeg").data
    return image.size
