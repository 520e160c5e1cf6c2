"""World audio objects: which of them the listener would hear, and their horns and alarms."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .....base.geometry.vectors import LEFT, UP, ZERO, Vec3, cross, dot, normalized, sub
from .....base.units import MIB
from .....game.codes.sim import UNCONFIRMED_RETAIL_NAME
from .....game.errors import Refusal
from .....game.numbers import f32
from .....game.sdk.api2.families.world_audio import KINDS, SHARED_POOLS
from ....core.commands import Command, Handler
from ....core.host import Host
from ....core.system import SnapshotFields
from ...dynamics.system import Dynamics
from ..presentation.camera import Camera
from ..presentation.slots import Limit, Slots, SlotSystem
from .audio_events import AudioEvents
from .kept import given

OBJECTS = Limit(
    "world audio objects", "World audio object limit reached (48/mod, 128 total)", 48, 128
)
PARK_SECONDS = 0.5
OWN_POOLS = {"traffic": 16, "peds": 16}
DEFAULT_ALARM_RULE = {"enabled": True, "min_impact": 0.1, "seconds": 8.0}
_MAX_LOG_BYTES = 64 * MIB
_POOLS = {"traffic": ("traffic", 40), "ped": ("peds", 50), "skater": ("skaters", 30)}
"""Each moving kind's pool, and the metres within which it is heard."""
_EVENT_KINDS = {
    **dict.fromkeys(("horn", "alarm", "impact"), "traffic"),
    **dict.fromkeys(("speech", "tazer", "body_fall"), "ped"),
    "reaction": "skater",
}
_SPEECH_ALIASES = ("warn", "warning", "cheer", "slam", "flee", "knockdown", "nearby", "none")
_STAND_IN = (
    "world audio: objects are ranked by their distance from the camera and make no sound; every "
    "engine, bank and preset is taken to exist, and a state log is not replayed"
)


@dataclass
class _Source:
    kind: str
    options: dict[str, Any]
    number: int
    updated: float
    position: Vec3 = ZERO
    audible: bool = False
    waiting: bool = False
    instance: int | None = None
    alarm_ends: float = 0.0

    @property
    def own(self) -> bool:
        """Whether it asks for a place outside the game's own pools."""
        return self.kind in ("traffic", "ped") and self.options.get("slots", "own") == "own"

    def surrounds(self, point: Vec3) -> bool:
        along = normalized(self.options.get("forward", LEFT), LEFT)
        side = normalized(cross(along, UP), LEFT)
        axes, offset = (along, cross(side, along), side), sub(point, self.position)
        reach = zip(axes, self.options["extent"], strict=True)
        return math.hypot(*(dot(offset, axis) / extent for axis, extent in reach)) < 1


class WorldAudio(SlotSystem):
    family = "world_audio"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._sources: Slots[_Source] = self.slots(OBJECTS)
        self._settings: Slots[Any] = self.slots()
        """The `announcer` and the `alarm_rule`, under the mod that set each last."""
        self._now = 0.0
        self._spawned = 0
        self._speech_lines = 0
        host.standing |= {"world_audio": {}, "world_audio_info": self._info()}
        self._dynamics = host.system(Dynamics)
        self._events = host.system(AudioEvents)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "world_audio_spawn": self._spawn,
            "world_audio_update": self._update,
            "world_audio_event": self._event,
            "world_audio_remove": lambda c: self._sources.remove(c.mod, c.fields["key"]),
            "world_audio_announcer": lambda c: self._set(c, "announcer", c.fields["character"]),
            "world_audio_announce": lambda command: self.reporter.approximate(_STAND_IN),
            "world_audio_alarm_rule": self._set_alarm_rule,
        }

    def _spawn(self, command: Command) -> None:
        self.reporter.approximate(_STAND_IN)
        key, options = command.fields["key"], given(command.fields["options"])
        self._require_body(command, options)
        self._sources.check_room(command, key)
        if log := options.get("source", "").partition("state_log:")[2]:
            self.host.packages[command.mod].files.read(f"logs/{log}.tsv", _MAX_LOG_BYTES)
        self._spawned += 1
        source = _Source(command.fields["object"], options, self._spawned, self._now)
        self._place(command.mod, source)
        self._sources.put(command, key, source)

    def _require_body(self, command: Command, options: dict[str, Any]) -> None:
        if "body" in options:
            self._dynamics.require(command.mod, options["body"])

    def _require(self, command: Command) -> _Source:
        key = command.fields["key"]
        return self._sources.require(command.mod, key, f"unknown world audio object {key}")

    def _update(self, command: Command) -> None:
        changes = {k: v for k, v in command.fields["options"].items() if v is not None}
        self._require_body(command, changes)
        source = self._require(command)
        if foreign := changes.keys() - KINDS[source.kind].fields.keys():
            raise Refusal(
                f"Invalid world audio update for {command.fields['key']}",
                f"a {source.kind} object has no {', '.join(sorted(foreign))}",
            )
        source.options |= changes
        source.updated = self._now

    def _event(self, command: Command) -> None:
        source, event = self._require(command), command.fields["event"]
        options = command.fields["options"]
        if _EVENT_KINDS[event] != source.kind:
            kind = source.kind.title().replace("_", "")
            raise Refusal(
                f"event {event} does not apply to a {kind} object",
                f"it is for {_EVENT_KINDS[event]} objects",
            )
        if event == "speech":
            self._check_speech(command, options["value"])
        rule = self._setting("alarm_rule") or DEFAULT_ALARM_RULE
        if event == "impact":
            parked = source.options.get("parked", self._is_parked(source))
            if not (parked and rule["enabled"] and f32(options["speed"]) > f32(rule["min_impact"])):
                return
        tag = {"impact": "alarm", "reaction": "speech"}.get(event, event)
        if tag == "alarm":
            source.alarm_ends = self._now + rule["seconds"]
        if source.audible:
            self._speech_lines += tag == "speech"
            self._emit(tag, source)

    def _check_speech(self, command: Command, value: int | str) -> None:
        name = str(value).replace("_", "").replace(" ", "").lower()
        if name.isdigit() and int(name) > 127:
            raise Refusal(f'unknown speech value Some(String("{value}"))', "use 0 to 127")
        if not name.isdigit() and name not in _SPEECH_ALIASES:
            message = (
                f"the mod stops here unless {value!r} is one of the game's speech names; those "
                f"known to exist are {', '.join(_SPEECH_ALIASES)}"
            )
            self.reporter.warn(UNCONFIRMED_RETAIL_NAME, message, command)

    def _emit(self, tag: str, source: _Source) -> None:
        heading = source.options.get("heading", 0.0)
        self._events.emit(tag, source.position, heading, {"owner": str(source.number)})

    def _setting(self, name: str) -> Any:
        return next((value for _, key, value in self._settings if key == name), None)

    def _set(self, command: Command, name: str, value: Any) -> None:
        for mod in self.host.packages:
            self._settings.remove(mod, name)
        if value is not None:
            self._settings.put(command, name, value)

    def _set_alarm_rule(self, command: Command) -> None:
        changes, rule = command.fields["options"], self._setting("alarm_rule") or DEFAULT_ALARM_RULE
        self._set(command, "alarm_rule", changes and rule | given(changes))

    def _is_parked(self, source: _Source) -> bool:
        replays = source.options.get("source", "lite") != "lite"
        return source.kind in _POOLS and not replays and self._now - source.updated > PARK_SECONDS

    def _place(self, mod: str, source: _Source) -> None:
        key = source.options.get("body")
        body = key and self._dynamics.find(mod, key)
        source.position = body.pose[0] if body else source.options.get("position", source.position)

    def end_frame(self, dt: float) -> None:
        self._now += dt
        if not self._sources:
            return
        listener = self.host.system(Camera).view()[0]
        in_reach: dict[tuple[str, bool], list[tuple[float, int, _Source]]] = {}
        for mod, _, source in self._sources:
            self._place(mod, source)
            if source.kind not in _POOLS:
                was_audible, source.audible = source.audible, source.surrounds(listener)
                if source.kind == "emitter" and source.audible and not was_audible:
                    self._emit("emitter", source)
                continue
            pool, reach = _POOLS[source.kind]
            source.audible, source.waiting, source.instance = False, False, None
            if (distance := math.dist(source.position, listener)) <= reach:
                in_reach.setdefault((pool, source.own), []).append(
                    (distance, source.number, source)
                )
        for (pool, own), sources in in_reach.items():
            for rank, (_, _, source) in enumerate(sorted(sources)):
                source.audible = rank < (OWN_POOLS if own else SHARED_POOLS)[pool]
                source.waiting, source.instance = (
                    not source.audible,
                    rank if source.audible else None,
                )

    def _reading(self, source: _Source) -> dict[str, Any]:
        pooled = source.kind in ("traffic", "ped")
        return {
            "kind": source.kind,
            "audible": source.audible,
            "instance": source.instance,
            "own": source.own and source.audible,
            "slots": ("own" if source.own else "shared") if pooled else None,
            "waiting": source.waiting,
            "parked": self._is_parked(source),
            "alarm": source.alarm_ends - self._now if source.alarm_ends > self._now else None,
        }

    def snapshot(self, fields: SnapshotFields) -> None:
        if not (self._spawned or self._settings):
            return
        readings: dict[str, dict[str, Any]] = {}
        for mod, key, source in self._sources:
            readings.setdefault(mod, {})[key] = self._reading(source)
        fields["world_audio"], fields["world_audio_info"] = readings, self._info()

    def _pool_counts(self, own: bool) -> dict[str, Any]:
        sizes = OWN_POOLS if own else SHARED_POOLS
        sources = [s for _, _, s in self._sources if s.kind in _POOLS and s.own == own]
        pools = {name: [s for s in sources if _POOLS[s.kind][0] == name] for name in sizes}
        return {
            "instances": sizes,
            "published": {name: len(pool) for name, pool in pools.items()},
            "audible": {name: sum(s.audible for s in pool) for name, pool in pools.items()},
            "waiting": sum(source.waiting for source in sources),
        }

    def _info(self) -> dict[str, Any]:
        return self._pool_counts(own=False) | {
            "more_audible": False,
            "speech_lines": self._speech_lines,
            "announcer": self._setting("announcer"),
            "own": self._pool_counts(own=True),
        }

    def describe(self, mod: str) -> dict[str, Any]:
        sources = sorted(self._sources.of(mod).items())
        held = {
            "world_audio": {
                key: given(source.options | self._reading(source) | {"position": source.position})
                for key, source in sources
            },
            "world_audio_settings": dict(self._settings.of(mod)),
        }
        return {section: entries for section, entries in held.items() if entries}
