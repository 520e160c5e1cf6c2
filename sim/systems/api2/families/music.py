"""The music queue. Nothing is decoded or mixed: a track is its name and a fixed length."""

import random
from collections.abc import Mapping
from typing import Any, ClassVar

import msgspec

from .....game.codes.sim import PLAYLIST_UNREADABLE
from .....game.errors import Refusal
from .....game.limits import SOURCE_BYTES
from .....game.problems import FileRefusal
from ....core.commands import Command, Handler
from ....core.host import Host
from ....core.system import SnapshotFields
from .kept import Kept, KeptState

SOUNDTRACK_LENGTH = 10
TRACK_SECONDS = 180
_STAND_IN = (
    f"music: the soundtrack has {SOUNDTRACK_LENGTH} tracks, every track lasts {TRACK_SECONDS} s, "
    "and a playlist's banks are taken to exist"
)
_Track = dict[str, Any]


class _Entry(msgspec.Struct):
    name: str = ""
    artist: str = ""
    soundtrack: int | None = None


class _Playlist(msgspec.Struct):
    tracks: list[_Entry]
    shuffle: bool = False


def _disc_track(number: int) -> _Track:
    return {"title": f"soundtrack {number}", "artist": "", "custom": False}


def _track(entry: _Entry) -> _Track:
    if entry.soundtrack is not None:
        return _disc_track(entry.soundtrack)
    return {"title": entry.name, "artist": entry.artist, "custom": True}


_SOUNDTRACK = [_disc_track(number + 1) for number in range(SOUNDTRACK_LENGTH)]


class Music(KeptState):
    family = "music"
    KEPT: ClassVar = {
        "music_caption": Kept("music", "caption", "options"),
        "music_volume": Kept("music", "volume", "level"),
        "music_var": Kept("music_variables", "{name}", "value"),
    }

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._random = random.Random(host.options.seed)
        self._queue: list[_Track] | None = list(_SOUNDTRACK)
        """The next track comes first. None while the music is stopped."""
        self._owner: str | None = None
        self._playing: _Track | None = _SOUNDTRACK[-1]
        self._seconds = 0.0
        host.reads.on_first("music", lambda: self.reporter.approximate(_STAND_IN))

    def handlers(self) -> Mapping[str, Handler]:
        return {
            **super().handlers(),
            "music_volume": self._set_volume,
            "music_playlist": self._play_playlist,
            "music_soundtrack": self._play_soundtrack,
            "music_stop": lambda command: self._replace(command.mod, None),
            "music_skip": lambda command: self.end_track(),
            "music_post": lambda command: self.reporter.approximate(_STAND_IN),
        }

    def _set_volume(self, command: Command) -> None:
        for mod in self.host.packages:  # the last mod to set it wins
            self.sections["music"].remove(mod, "volume")
        self.keep(command)

    def _play_playlist(self, command: Command) -> None:
        fields = command.fields
        if (playlist := self._read_playlist(command)) is None:
            return
        tracks = [*map(_track, playlist.tracks), *(_SOUNDTRACK if fields["soundtrack"] else ())]
        if playlist.shuffle if fields["shuffle"] is None else fields["shuffle"]:
            self._random.shuffle(tracks)
        if fields["queue"] and self._queue is not None:
            self._queue += tracks
            self._owner = command.mod
        else:
            self._replace(command.mod, tracks)

    def _read_playlist(self, command: Command) -> _Playlist | None:
        self.reporter.approximate(_STAND_IN)
        path = command.fields["path"]
        try:
            data = self.host.packages[command.mod].files.read(path.removeprefix("./"), SOURCE_BYTES)
            return msgspec.json.decode(data, type=_Playlist)
        except FileRefusal as refusal:
            raise Refusal(f"{path}: {refusal.text}", refusal.help) from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            message = f"{path} is not a playlist, so the music stays as it is: {error}"
            self.reporter.warn(PLAYLIST_UNREADABLE, message, command)
            return None

    def _play_soundtrack(self, command: Command) -> None:
        self.reporter.approximate(_STAND_IN)
        tracks = self._random.sample(_SOUNDTRACK, SOUNDTRACK_LENGTH)
        if number := command.fields["track"]:
            first = _disc_track(number)
            tracks = [first, *(track for track in tracks if track != first)]
        self._replace(command.mod, tracks)

    def _replace(self, owner: str | None, tracks: list[_Track] | None) -> None:
        self._owner, self._queue = owner, tracks
        self.end_track()

    def end_track(self) -> None:
        """The next track starts when the frame ends."""
        self._playing = None

    def end_frame(self, dt: float) -> None:
        self._seconds += dt
        if self._queue and (self._playing is None or self._seconds >= TRACK_SECONDS):
            self._playing, self._seconds = self._queue.pop(0), 0.0
            self._queue.append(self._playing)
            self.host.queue_event("music_track_started", **self._playing)

    def _state(self) -> dict[str, Any]:
        volume = next((level for _, key, level in self.sections["music"] if key == "volume"), 1.0)
        return {
            "on": self._queue is not None,
            "playing": self._playing,
            "queued": len(self._queue or ()),
            "owner": self._owner,
            "volume": volume,
        }

    def snapshot(self, fields: SnapshotFields) -> None:
        fields["music"] = self._state()

    def release(self, mod: str) -> None:
        super().release(mod)
        if self._owner == mod:
            self._replace(None, list(_SOUNDTRACK))

    def describe(self, mod: str) -> dict[str, Any]:
        held = super().describe(mod)
        if self._owner == mod:
            held["music"] = self._state() | held.get("music", {})
        return held
