"""The rules that the readers of sounds and textures report."""

from ..game.formats.wav import HIGHEST_RATE, LOWEST_RATE, MAX_SECONDS
from ..game.limits import PNG_SIDE_PIXELS
from .rules import Group, Severity, rule

rule(
    "wav-format",
    Severity.ERROR,
    Group.MEDIA,
    f"""A sound is not a WAV that the game plays.

    It must be 16-bit PCM, mono or stereo, at {LOWEST_RATE} to {HIGHEST_RATE} Hz, and at most \
{MAX_SECONDS} s long.
    `ffmpeg -i in.wav -ar 44100 -ac 2 -c:a pcm_s16le out.wav` converts one. This is a warning for a
    file that the Lua does not name outright.
    """,
)
rule(
    "png-format",
    Severity.ERROR,
    Group.MEDIA,
    """A texture is damaged, or is not a PNG.

    Renaming a JPEG does not convert it: export it as PNG.
    """,
)
rule(
    "png-size",
    Severity.ERROR,
    Group.MEDIA,
    f"""A texture is wider or higher than {PNG_SIDE_PIXELS} pixels.

    Scale it down. The images inside a model have no such limit.
    """,
)
