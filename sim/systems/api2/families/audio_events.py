"""The sounds that the game itself makes, as mods hear of them and change them by rules."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .....base.geometry.vectors import ZERO, Vec3, add, from_heading, rotate
from .....game.builds import TICK_SECONDS
from .....game.codes.sim import AUDIO_JSON_IGNORED
from .....game.errors import Refusal
from .....game.formats.wav import Wav, load_wav
from .....game.paths import AUDIO_FILE
from .....game.sdk.api2.audio_values import EVENT_TAGS, MAX_RULES
from ....core.commands import CallSite, Command, Handler
from ....core.host import Host
from ...skater.player import Player
from ..presentation.audio import Audio
from ..presentation.slots import Limit, Slots, SlotSystem
from ..presentation.voice import Voice
from .kept import given

MAX_ROWS = 256
RULES = Limit("audio rules", "audio rule limit reached (32/mod, 64 total)", MAX_RULES, 64)
_STAND_IN = (
    "audio events: they come from the stand-in skater's pops, landings and grinds, from world "
    "audio and from tests; their `class` and `id` are placeholders"
)
_ORIGINS = {
    "pop": ("splice", "player", ""),
    "land": ("splice", "player", ""),
    "grind_start": ("post", "player", "grind"),
    "grind_end": ("release", "player", "grind"),
    "footstep": ("post", "player", "footstep"),
    "horn": ("post", "world", "horn"),
    "alarm": ("post", "world", "alarm"),
    "tazer": ("post", "world", "tazer"),
    "body_fall": ("splice", "world", "body_fall"),
    "emitter": ("emitter_start", "emitter", ""),
    "zone_change": ("zone", "ambience", ""),
    "speech": ("speech", "speech", ""),
    "body_impact": ("body_impact", "player", "body"),
}
"""The kind, source and slot of each tag's row."""
_BODY_IMPACT = {"region": 0, "impact": 5.0, "tier": (1, 1), "material": (0, 0)}
_RULE_KINDS = ("post", "splice", "emitter_start")
_Row = dict[str, Any]


@dataclass
class _Rule:
    fields: dict[str, Any]
    clip: Wav | None
    matches: int = 0
    last_played: float = -math.inf


class AudioEvents(SlotSystem):
    family = "game_audio"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.subscriptions: dict[str, tuple[str, ...]] = {}
        """What each subscriber has asked for; empty for every row."""
        self._rules: Slots[_Rule] = self.slots(RULES)
        self._file_rules: dict[str, dict[str, _Rule]] = {}
        self._player = host.system(Player)
        self._coming: list[_Row] = []
        self._serial = 0
        self._mode = "ground"
        self.delivered: dict[str, dict[str, Any]] = {}
        """The last frame's rows for each subscriber, as the snapshot has them."""
        for mod, package in host.packages.items():
            if AUDIO_FILE in package.files:
                self._load_content(mod)

    def _load_content(self, mod: str) -> None:
        from .....game.formats.audio_content import read_audio_content  # few mods need it

        files = self.host.packages[mod].files
        content = read_audio_content(files, self.host.build)
        if refusal := content.refusal:
            message = f"the game's checker refuses {AUDIO_FILE}, so it is left out: {refusal}"
            self.reporter.warn(AUDIO_JSON_IGNORED, message, CallSite(mod))
            return
        self.reporter.approximate(
            f"{AUDIO_FILE}: only its rules are played; the rest needs the disc"
        )
        self._file_rules[mod] = {key: self._rule(mod, rule) for key, rule in content.rules.items()}

    @property
    def has_content(self) -> bool:
        return bool(self._file_rules)

    @property
    def overlays(self) -> list[str]:
        """The running mods whose audio.json is in use."""
        return [mod for mod in self._file_rules if mod in self.host.running]

    def handlers(self) -> Mapping[str, Handler]:
        return {"audio_subscribe": self._subscribe, "audio_rule": self._set_rule}

    def _subscribe(self, command: Command) -> None:
        tags = command.fields["tags"]
        for tag in tags or ():
            if tag not in EVENT_TAGS:
                raise Refusal(f"audio subscribe: unknown tag {tag} ({', '.join(EVENT_TAGS)})")
        if tags is None:
            self.subscriptions.pop(command.mod, None)
        else:
            self.reporter.approximate(_STAND_IN)
            self.subscriptions[command.mod] = tags

    def _rule(self, mod: str, fields: dict[str, Any]) -> _Rule:
        self.reporter.approximate(_STAND_IN)
        play = fields["play"]
        return _Rule(fields, play and load_wav(self.host.packages[mod].files, play["path"]))

    def _set_rule(self, command: Command) -> None:
        key, fields = command.fields["key"], command.fields["rule"]
        if fields is None:
            self._rules.remove(command.mod, key)
        else:
            self._rules.put(command, key, self._rule(command.mod, fields))

    def _rules_of(self, mod: str) -> dict[str, _Rule]:
        return self._file_rules.get(mod, {}) | dict(self._rules.of(mod))

    def emit_at_player(self, tag: str, fields: dict[str, Any]) -> None:
        record = self._player.record()
        if tag == "body_impact":
            fields = {**_BODY_IMPACT, "position": record["position"], **fields}
        self.emit(tag, record["position"], record["heading"], fields)

    def emit(self, tag: str, position: Vec3, heading: float, fields: dict[str, Any]) -> None:
        """The game makes a sound there. `fields` replace those of the tag's usual row."""
        kind, source, slot = _ORIGINS[tag]
        row = {"kind": kind, "source": source, "class": "", "slot": slot, "id": 0, "owner": "0"}
        row |= {"tag": tag, **fields}
        if self.subscriptions:
            self._coming.append(row)
        for mod in self.host.running if row["kind"] in _RULE_KINDS else ():
            for key, rule in sorted(self._rules_of(mod).items()):
                if all(row[name] == value for name, value in given(rule.fields["match"]).items()):
                    rule.matches += 1
                    self._play(mod, key, rule, position, heading)
                    return

    def _play(self, mod: str, key: str, rule: _Rule, owner: Vec3, heading: float) -> None:
        now, play = self.host.tick * TICK_SECONDS, rule.fields["play"]
        if rule.clip is None or now - rule.last_played < rule.fields["min_interval"]:
            return
        rule.last_played = now
        offset = play["offset"] or ZERO
        if play["frame"] == "owner":
            offset = rotate(from_heading(heading), offset)
        options = {
            **play,
            **dict.fromkeys(("loop", "paused"), False),
            "position": play["position"] or add(owner, offset),
            "offset": ZERO,
            "body": None,
            "spatial": play["at"] in ("owner", "world"),
            "fade_in": 0.0,
        }
        self.host.system(Audio).play_once(
            mod, f"rule {key}", Voice(rule.clip, options, native=True)
        )

    def after_snapshot(self) -> None:
        skater = self._player.skater
        before, self._mode = self._mode, skater.phase.mode
        if before == self._mode or not (self.subscriptions or self._rules or self._file_rules):
            return
        record = self._player.record()
        happened = {
            "grind_end": before == "grind",
            "pop": (before, self._mode) == ("ground", "air") and record["velocity"][1] > 0,
            "land": (before, self._mode) == ("air", "ground"),
            "grind_start": self._mode == "grind",
        }
        for tag in filter(happened.get, happened):
            self.emit_at_player(tag, {})

    def end_frame(self, dt: float) -> None:
        self._serial += 1
        if not (self.subscriptions or self.delivered):
            return
        rows, self._coming = self._coming, []
        self.delivered = {
            mod: {
                "serial": self._serial,
                "rows": [row for row in rows[:MAX_ROWS] if not tags or row["tag"] in tags],
                "truncated": len(rows) > MAX_ROWS,
            }
            for mod, tags in self.subscriptions.items()
        }

    def release(self, mod: str) -> None:
        super().release(mod)
        self.subscriptions.pop(mod, None)
        self.delivered = {other: rows for other, rows in self.delivered.items() if other != mod}

    def change_world(self) -> None:
        """Subscriptions and rules stay."""

    def describe(self, mod: str) -> dict[str, Any]:
        rules = self._rules_of(mod) if mod in self.host.running else {}
        held = {
            "audio_rules": {k: given(r.fields) | {"matches": r.matches} for k, r in rules.items()},
            "audio_subscription": {"tags": self.subscriptions[mod]}
            if mod in self.subscriptions
            else {},
        }
        return {section: entries for section, entries in held.items() if entries}
