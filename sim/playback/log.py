"""Reading a recording: the recorder's lines, among all else that the game has printed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ...base.errors import SkatemodError
from ...base.hints import listing
from ...base.text import decode_text
from ...game.sdk.values import Opaque

FORMAT_VERSION = 1
TICK = "on_fixed_update"

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_LINE = re.compile(r"@skatemod:(\d{1,9}):(\d{1,10}):(\d{1,12}):(\d{1,4}):([^|@]*)\|")
_SPECIAL = "\x01"
_FRAME_CALLBACKS = ("on_ui_update", "on_update")
_CALLBACKS = ("load", TICK, *_FRAME_CALLBACKS, "on_event", "on_settings")
_RECORD_AGAIN = "record the session again with `skatemod record`"


class RecordedCall(NamedTuple):
    """A call to `sdk`. `arguments` is None where the recorder had to leave them out."""

    function: str
    arguments: list[Any] | None
    answer: Any = None


@dataclass
class RecordedCallback:
    """One callback in the game. A frame's `on_ui_update` and `on_update` count as one."""

    name: str
    argument: dict[str, Any]
    roots: dict[str, Any]
    """The roots of `sdk.snapshot` that are known at this point. The values must not change."""
    incomplete: set[str]
    """The roots of which the recorder has left some fields out."""
    commands: list[RecordedCall] = field(default_factory=list)
    queries: list[RecordedCall] = field(default_factory=list)
    finished: bool = False
    """The log holds its end, and so all of its calls."""
    failed: bool = False

    @property
    def is_frame(self) -> bool:
        return self.name in _FRAME_CALLBACKS


class LoadHeader(msgspec.Struct):
    """What the mod was given as it loaded."""

    mod: str
    api: int
    checksum: int
    """Of the entry file that was recorded."""
    settings: dict[str, bool | int | float | str]
    capabilities: dict[str, int] = {}


@dataclass(frozen=True)
class GameLog:
    """One session of one mod. Its records are decoded as they are played."""

    path: Path
    seed: int
    header: LoadHeader
    records: list[str]
    error: str | None
    """The error with which the game stopped the mod, as it printed it."""
    notes: list[str]
    """What is missing from the session."""

    @property
    def ticks(self) -> int:
        return sum(record.startswith(f'["{TICK}"') for record in self.records)

    @property
    def playing_ticks(self) -> int:
        """How many steps it takes to play. A mod that failed before its first tick needs one."""
        return max(self.ticks, 1)

    def callbacks(self) -> Iterator[RecordedCallback]:
        current = None
        for number, text in enumerate(self.records, start=1):
            try:
                tag, *values = _decode(text)
                if tag not in _CALLBACKS:
                    assert current is not None  # the first record is the header
                    _add_record(current, tag, values)
                    continue
                if current and (current.name, tag) == _FRAME_CALLBACKS:
                    current.finished = False
                    continue
                following = _next_callback(current, tag, *values)
            except (ValueError, TypeError, KeyError, RecursionError):
                message = f"{self.path}: record {number} of the recording is damaged"
                raise SkatemodError(message, _RECORD_AGAIN) from None
            if current:
                current.finished = True
                yield current
            current = following
        if current:
            # A frame's `on_update` is written only with the next tick.
            current.finished = current.finished and not current.is_frame
            yield current


def _next_callback(before: RecordedCallback | None, name: str, argument: Any) -> RecordedCallback:
    argument = dict(argument)
    needed = {"on_event": {"name": str}, "on_settings": {"key": str}, "load": {}}
    for key, kind in needed.get(name, {"dt": int | float}).items():
        if not isinstance(argument[key], kind):
            raise TypeError(key)
    # The recorder starts afresh after loading, when it has logged every root once.
    if before is None or before.name == "load":
        return RecordedCallback(name, argument, {}, set())
    return RecordedCallback(name, argument, dict(before.roots), set(before.incomplete))


def _add_record(callback: RecordedCallback, tag: str, values: list[Any]) -> None:
    roots = callback.roots
    match tag, values:
        case "command", [str(function), list() | None as arguments]:
            callback.commands.append(RecordedCall(function, arguments))
        case "query", [str(function), list() | None as arguments, answer]:
            callback.queries.append(RecordedCall(function, arguments, answer))
        case "root", [str(root), value]:
            roots[root] = value
        case "set", [str(root), key, value]:
            roots[root] = {**roots[root], key: value}
        case "unset" | "omit", [str(root), key]:
            roots[root] = {name: value for name, value in dict(roots[root]).items() if name != key}
            callback.incomplete.update([root] if tag == "omit" else ())
        case "omit", [str(root)]:
            roots.pop(root, None)
            callback.incomplete.add(root)
        case "end" | "stopped", []:
            callback.finished = True
        case "failed", []:
            callback.finished, callback.failed = False, True
        case _:
            raise ValueError(tag)


def _decode(record: str) -> Any:
    value = msgspec.json.decode(record)
    return _restored(value) if "\\u0001" in record else value


def _restored(value: Any) -> Any:
    """The value with what JSON cannot say: functions, NaN, infinities and numbers as keys."""
    if isinstance(value, list):
        return [_restored(item) for item in value]
    if isinstance(value, dict):
        return {_restored(key): _restored(item) for key, item in value.items()}
    if not isinstance(value, str) or not value.startswith(_SPECIAL):
        return value
    text = value[1:]
    if text == "function":
        return Opaque(text)
    if text.startswith("="):
        return text[1:]
    return int(text) if text.lstrip("-").isdigit() else float(text)


def read_log(path: Path, mod: str | None = None) -> GameLog:
    """The first session of the mod with that id, or of any mod."""
    if not path.is_file():
        raise SkatemodError(f"there is no recording {path}", "name the log of `skatemod record`")
    status = path.stat()
    return _read_log(path, mod, (path.resolve(), status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1)
def _read_log(path: Path, mod: str | None, _identity: object) -> GameLog:
    text = _COLOUR.sub("", decode_text(_without_half_character(path.read_bytes())).text)
    text = text.replace("\r\n", "\n")
    sessions: dict[int, dict[int, str]] = {}
    # Windows PowerShell wraps long lines, and the recorder's own hold no white space.
    for version, seed, number, length, piece in _LINE.findall(re.sub(r"\s+", "", text)):
        if int(version) != FORMAT_VERSION:
            message = f"{path} is a recording of format {version}, and this skatemod reads format 1"
            raise SkatemodError(message, f"update skatemod, or {_RECORD_AGAIN}")
        if len(piece) == int(length):
            sessions.setdefault(int(seed), {}).setdefault(int(number), piece)
    logs = [log for seed, lines in sessions.items() if (log := _session(path, seed, lines, text))]
    wanted = [log for log in logs if mod in (None, log.header.mod)]
    if wanted:
        if len(wanted) > 1:
            wanted[0].notes.append(f"the log holds {len(wanted)} sessions; the first was played")
        return wanted[0]
    if logs:
        others = listing(dict.fromkeys(log.header.mod for log in logs))
        raise SkatemodError(f"{path} is a recording of {others}, not of {mod}", "name that mod")
    if sessions:
        raise SkatemodError(f"{path} lacks the start of the recording", "keep the game's whole log")
    raise SkatemodError(
        f"{path} holds no recording",
        "run the copy that `skatemod record` writes, and keep the game's stderr (2> FILE); "
        "RUST_LOG must not hide `info` lines",
    )


def _without_half_character(data: bytes) -> bytes:
    """PowerShell's UTF-16, if it was cut at an odd byte, would pass for a code page."""
    return data[: len(data) // 2 * 2] if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data


def _session(path: Path, seed: int, lines: dict[int, str], text: str) -> GameLog | None:
    unbroken = next(count for count in range(len(lines) + 1) if count + 1 not in lines)
    *records, _cut = "".join(lines[number + 1] for number in range(unbroken)).split(";")
    try:
        tag, fields = _decode(records[0])
        header = msgspec.convert(fields, LoadHeader)
    except (IndexError, ValueError, TypeError, RecursionError):
        return None
    notes = []
    if unbroken < len(lines):
        notes.append(f"line {unbroken + 1} of the recording is missing, so it was played to there")
    elif records[-1] == '["stopped"]':
        notes.append("the recorder stopped early: the mod left it too few command slots")
    error = None if notes else _game_error(text, header.mod, seed)
    return GameLog(path, seed, header, records, error, notes) if tag == "load" else None


def _game_error(text: str, mod: str, seed: int) -> str | None:
    """The failure that ended this session. Unlike a log line, it has no time in front."""
    name = re.escape(f"Lua [{mod}]")
    # If a tool has taken the times away, only the callback's name tells the two apart.
    untimed = re.search(rf"^{name}: @skatemod:", text, re.MULTILINE)
    cause = r"(?=on_\w+: )" if untimed else ""
    pattern = rf"^(?:\S+\.exe : )?{name}(?: load: |: {cause})(.*(?:\n(?:\t|stack traceback).*)*)"
    # It stands just before the last of the session's lines, which it carries, or after them.
    last_line = text.rfind(f"@skatemod:{FORMAT_VERSION}:{seed}:")
    start = max(text.rfind(f"Lua [{mod}]", 0, last_line), 0)
    restart = re.compile(rf"{name}: @skatemod:\d+:\d+:1:").search(text, last_line)
    found = re.compile(pattern, re.MULTILINE).search(
        text, text.rfind("\n", 0, start) + 1, restart.start() if restart else len(text)
    )
    return found[1].strip() if found else None
