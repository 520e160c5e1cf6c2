"""`sdk.audio`."""

from dataclasses import replace

from ..common import BOOLEAN, FRACTION, KEY
from ..spec.scalars import Number
from ..spec.tables import Field, Table
from ..wrappers import command, copied_fields, forwards, options, queues
from .values import BODY_OR_POSITION, EMITTER, media_path

_VOICE_KEY = replace(KEY, doc="The sound's key.")
_CLIP = Field("path", media_path("wav"), "A 16-bit PCM WAV file of at most 30 s.")
_PLAY_OPTIONS = Table(
    "Sound",
    _CLIP,
    *EMITTER,
    Field("loop", BOOLEAN, "Repeats until it is stopped.", False),
    Field("volume", FRACTION, "How loud it is.", 1),
    Field("pitch", Number(0.25, 4), "Its speed, as a factor.", 1),
    Field("spatial", BOOLEAN, "False plays it the same everywhere.", True),
    Field("spatial_scale", Number(0.001, 1), "Lower values carry further.", 0.1),
    Field("paused", BOOLEAN, "Holds it.", False),
    Field("fade_in", Number(0, 2), "Seconds to reach its volume.", 0.01),
    rules=(BODY_OR_POSITION,),
)
_UPDATE_OPTIONS = Table(
    "SoundChange",
    *(
        replace(_PLAY_OPTIONS.fields[name], default=None)
        for name in ("volume", "pitch", "paused", "position", "offset")
    ),
)
_PRELOAD = command(
    "audio_preload", "Loads a clip ahead of time. A mod can have 32.", _CLIP, leaves_state=False
)
_PLAY = command(
    "audio_play",
    "Starts a sound, or restarts the one with that key. A mod can play 32.",
    _VOICE_KEY,
    Field("options", _PLAY_OPTIONS, "The sound."),
)
_UPDATE = command(
    "audio_update",
    "Changes a sound that is playing.",
    _VOICE_KEY,
    Field("options", _UPDATE_OPTIONS, "What to change."),
)
_STOP = command(
    "audio_stop",
    "Fades a sound out, if it is playing.",
    _VOICE_KEY,
    Field("fade_out", Number(0, 2), "Seconds to reach silence.", 0.03),
    clears=True,
)
_STOP_ALL = command("audio_stop_all", "Stops all of the mod's sounds.", clears=True)

COMMANDS = (_PRELOAD, _PLAY, _UPDATE, _STOP, _STOP_ALL)
FUNCTIONS = (
    forwards("audio.preload", _PRELOAD),
    queues("audio.play", _PLAY, "key", options(copied_fields(_PLAY_OPTIONS))),
    queues("audio.update", _UPDATE, "key", options(copied_fields(_UPDATE_OPTIONS))),
    forwards("audio.stop", _STOP),
    forwards("audio.stop_all", _STOP_ALL),
)
