"""`sdk.music`: the soundtrack and playlists."""

import re

from ....paths import CONTROL_CHARACTER
from ...common import BOOLEAN, INTEGER, NUMBER, TEXT
from ...family import Family
from ...model import Event
from ...spec.base import Constraint
from ...spec.scalars import Integer, Number, Text
from ...spec.tables import Field, Table
from ...wrappers import command, flattened, forwards, non_empty, queues, reads
from ..audio_values import WORD
from ..values import matching, optional

_PATH = Field(
    "path",
    Constraint(
        Text(260, least=1, role="playlist"),
        "a path from the mod's folder, without .. or :",
        lambda path: (
            not CONTROL_CHARACTER.search(path)
            and ":" not in path
            and not {"", ".."} & set(re.split(r"[/\\]", path))
        ),
    ),
    "The playlist's JSON file.",
)
_MIX = Table(
    "PlaylistOptions",
    Field("soundtrack", BOOLEAN, "Adds every track of the game's soundtrack.", False),
    *optional("shuffle", BOOLEAN, "Overrides the playlist's own choice."),
)
_PLAYLIST = command(
    "music_playlist",
    "Plays a playlist in place of the music.",
    _PATH,
    Field("queue", BOOLEAN, "Adds to what is playing.", False),
    *_MIX.fields.values(),
)
_PLAYLIST_OPTIONS = flattened(_PLAYLIST, "options", _MIX.name, _MIX)
_CAPTION_OPTIONS = Field(
    "options",
    Table(
        "MusicCaption",
        *optional("enabled", BOOLEAN, "False hides it."),
        *optional("fade_in hold fade_out", Number(0, 60), "In seconds."),
        *optional("left bottom", Number(0, 95), "From that edge, in percent of the window."),
        *optional("title_size artist_size", Number(6, 120), "The size of that text."),
    ),
    "What to change; nil restores the game's style.",
    None,
)
_CAPTION = command("music_caption", "Changes how a track's name is shown.", _CAPTION_OPTIONS)
_FORWARDED = {
    "play_soundtrack": command(
        "music_soundtrack",
        "Plays the game's soundtrack.",
        *optional("track", Integer(1, 4096, bits=32), "The first track; nil shuffles them all."),
        may_restore=True,
    ),
    "stop": command("music_stop", "Stops the music.", may_restore=True),
    "skip": command("music_skip", "Goes to the next track.", leaves_state=False),
    "set_volume": command(
        "music_volume",
        "Changes the music's volume.",
        *optional("level", Number(0, 2), "1 is the game's own; nil restores that."),
    ),
    "set_var": command(
        "music_var",
        "Sets a variable of the interactive music that is playing.",
        Field("name", matching("[A-Za-z0-9_]*", 16, "letters, digits and _"), "The variable."),
        Field("value", WORD, "Its value."),
    ),
    "post": command(
        "music_post",
        "Sends an event to the interactive music that is playing.",
        Field("event", Integer(0, 2**24 - 1, bits=32), "The event's number."),
        leaves_state=False,
    ),
}
_TRACK = Table(
    "MusicTrack",
    Field("title", TEXT, "The track's name."),
    Field("artist", TEXT, "Who made it."),
    Field("custom", BOOLEAN, "It is from the player's own music."),
)
_STATE = Table(
    "Music",
    Field("on", BOOLEAN, "There is a queue of tracks."),
    *optional("playing", _TRACK, "The track that is heard."),
    Field("queued", INTEGER, "How many tracks the queue has."),
    *optional("owner", TEXT, "The id of the mod that chose the queue."),
    Field("volume", NUMBER, "The level that a mod has set, or 1."),
)
_SNAPSHOT = Table("Snapshot", *optional("music", _STATE, "The music."))

FAMILY = Family(
    commands=(*_FORWARDED.values(), _PLAYLIST, _CAPTION),
    functions=(
        *(forwards(f"music.{name}", target) for name, target in _FORWARDED.items()),
        queues("music.play_playlist", _PLAYLIST, "path", _PLAYLIST_OPTIONS),
        queues(
            "music.queue_playlist",
            _PLAYLIST,
            "path",
            _PLAYLIST_OPTIONS,
            doc="Adds a playlist to the music that is playing.",
            fixed={"queue": True},
        ),
        queues("music.caption", _CAPTION, non_empty(_CAPTION_OPTIONS)),
        reads("music.state", "The state of the music.", _SNAPSHOT, ("music",), fallback={}),
        reads("music.playing", "The track that is heard.", _SNAPSHOT, ("music", "playing")),
    ),
    constants={"capabilities.music": 1, "music.version": 1},
    events=(Event("music_track_started", "A track has begun.", tuple(_TRACK.fields.values())),),
    extensions=(_SNAPSHOT,),
)
