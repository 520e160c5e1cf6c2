"""The codes about sounds and textures."""

from ..limits import MAX_WAV_RATE, MAX_WAV_SECONDS, MIN_WAV_RATE, PNG_SIDE_PIXELS
from . import Group

WAV_FORMAT = Group.MEDIA.error(
    "wav-format",
    f"""A sound is not a WAV that the game plays.

    It must be 16-bit PCM, mono or stereo, at {MIN_WAV_RATE} to {MAX_WAV_RATE} Hz, and at most \
{MAX_WAV_SECONDS} s long.
    `ffmpeg -i in.wav -ar 44100 -ac 2 -c:a pcm_s16le out.wav` converts one. This is a warning for a
    file that the Lua does not name outright.
    """,
)
PNG_FORMAT = Group.MEDIA.error(
    "png-format",
    """A texture is damaged, or is not a PNG.

    Renaming a JPEG does not convert it: export it as PNG.
    """,
)
PNG_SIZE = Group.MEDIA.error(
    "png-size",
    f"""A texture is wider or higher than {PNG_SIDE_PIXELS} pixels.

    Scale it down. The images inside a model have no such limit.
    """,
)
