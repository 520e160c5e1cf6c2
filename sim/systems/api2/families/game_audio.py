"""What mods hold in the game's own audio: posts, globals, MixMap inputs, the seed and tuning."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from .....game.errors import Refusal
from .....game.sdk.api2.audio_values import EVENT_TAGS, MIXMAP_SLOTS, patch_leaves
from ....core.commands import Command, Handler
from ....core.host import Host
from ....core.system import SnapshotFields
from ...skater.engine import EngineAccess
from ..presentation.slots import Limit, Slots, SlotSystem
from .audio_events import AudioEvents
from .kept import given

OWN_POSTS = Limit("audio posts", "audio post: 32 handles per mod maximum", per_mod=32)
ALL_POSTS = Limit("audio posts", "audio post: 128 handles in all maximum", all_mods=128)
POSTS_PER_FRAME = 16
INPUTS = Limit("MixMap inputs", "MixMap input limit reached (16/mod, 64 total)", 16, 64)
_SECTIONS = {
    "player": "player_tuning/",
    "world": "world_tuning/",
    "bus": "bus_tuning/",
    "reverb": "bus_tuning/reverb/",
}
_SILENT_OUTPUT = {"level": 0, "raw": 0, "pitch": 4096, "half": 0}
_NOBODY: dict[str, Any] = {}
_STAND_IN = (
    "the game's own audio: its classes, globals, MixMap controllers and tuning fields are on the "
    "disc, so every name is accepted, nothing is played, and what no mod has set reads as 0"
)


class GameAudio(SlotSystem):
    family = "game_audio"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._posts: Slots[dict[str, Any]] = self.slots()
        self._globals: Slots[int] = self.slots()
        self._inputs: Slots[dict[str, Any]] = self.slots(INPUTS)
        self._patches: Slots[dict[str, Any]] = self.slots()
        """By domain: each value, by its full path."""
        self._settings: Slots[Any] = self.slots()
        """A mod's `watch` and `seed`."""
        self._posted_now = Counter[str]()
        self._starting: list[dict[str, Any]] = []
        self._users: set[str] = set()
        self._map_epoch = 0
        self._info: dict[str, Any] | None = None
        host.reads.on_first("audio_info", lambda: self.reporter.approximate(_STAND_IN))
        self._events = host.system(AudioEvents)
        catalogs = host.system(EngineAccess).catalogs
        catalogs |= {"audio_catalog": self._catalog, "audio_tuning": self._tuning}

    def handlers(self) -> Mapping[str, Handler]:
        handlers: dict[str, Handler] = {
            "post": self._post,
            "redeliver": self._redeliver,
            "release": lambda command: self._posts.remove(command.mod, command.fields["key"]),
            "set_global": self._set_global,
            "watch": lambda command: self._settings.put(command, "watch", command.fields),
            "set_mixmap_input": self._set_input,
            "seed": self._seed,
            "set_tuning": self._set_tuning,
            "frontend": lambda command: None,
            "teleport_effect": lambda command: None,
        }
        return {f"audio_{name}": self._noted(handler) for name, handler in handlers.items()}

    def _noted(self, handler: Handler) -> Handler:
        def handle(command: Command) -> None:
            self.reporter.approximate(_STAND_IN)
            self._users.add(command.mod)
            self._info = None
            handler(command)

        return handle

    def _post(self, command: Command) -> None:
        key, owned = command.fields["key"], self._posts.of(command.mod)
        if key not in owned:
            OWN_POSTS.admit(self.host, command, len(owned) + 1)
            ALL_POSTS.admit(self.host, command, 0, len(list(self._posts)) + 1)
        if self._posted_now[command.mod] == POSTS_PER_FRAME:
            text = f"audio post: {POSTS_PER_FRAME} posts per frame maximum"
            raise Refusal(text, "spread them over frames, or use sdk.audio.redeliver")
        self._posted_now[command.mod] += 1
        post = {"class": command.fields["class"], "words": command.fields["words"], "live": False}
        self._starting.append(post)
        self._posts.put(command, key, post)

    def _redeliver(self, command: Command) -> None:
        key = command.fields["key"]
        post = self._posts.require(command.mod, key, f"audio redeliver: no post {key}")
        post["words"] = command.fields["words"]

    def _hold(self, slots: Slots[Any], command: Command, key: str, value: Any, what: str) -> None:
        """Set, or with None release, something that only one mod at a time can hold."""
        for owner, held, _ in slots:
            if held == key and owner != command.mod:
                text = f"{what} is owned by another mod ({owner})"
                raise Refusal(text, "send it as a request, and read the receipt")
        if value is None:
            slots.remove(command.mod, key)
        else:
            slots.put(command, key, value)

    def _set_global(self, command: Command) -> None:
        name = command.fields["name"]
        self._hold(self._globals, command, name, command.fields["value"], f"audio global {name}")

    def _seed(self, command: Command) -> None:
        self._hold(self._settings, command, "seed", command.fields["seed"], "the audio seed")

    def _set_input(self, command: Command) -> None:
        row = {name: value for name, value in command.fields.items() if name != "float"}
        key = "{slot}/{object}/{instance}/{input}".format(**row)
        if row["slot"] not in MIXMAP_SLOTS:
            raise Refusal(f"unknown MixMap controller {key}", f"use {', '.join(MIXMAP_SLOTS)}")
        held = None if row["value"] is None else row
        self._hold(self._inputs, command, key, held, f"MixMap input {key}")

    def _set_tuning(self, command: Command) -> None:
        domain, patch = command.fields["domain"], command.fields["patch"]
        if patch is None:
            self._patches.remove(command.mod, domain)
            return
        leaves = patch_leaves(patch, _SECTIONS[domain])
        for owner, _, held in self._patches:
            if owner != command.mod and (shared := leaves.keys() & held.keys()):
                text = f"tuning field {min(shared)} is owned by another mod ({owner})"
                raise Refusal(text, "send it as a request, and read the receipt")
        self._patches.put(command, domain, leaves)

    def _catalog(self, path: str) -> object:
        self.reporter.approximate(_STAND_IN)
        return {}

    def _tuning(self, path: str) -> object:
        """What mods have written at or below `DOMAIN/FIELD/...`."""
        self.reporter.approximate(_STAND_IN)
        domain, _, inside = path.partition("/")
        start = _SECTIONS[domain] + inside
        found: dict[str, Any] = {}
        for full, value in (item for _, _, leaves in self._patches for item in leaves.items()):
            if full == start:
                return value
            if full.startswith(prefix := start.removesuffix("/") + "/"):
                *parents, name = full.removeprefix(prefix).split("/")
                table = found
                for parent in parents:
                    if not isinstance(table.get(parent), dict):
                        table[parent] = {}
                    table = table[parent]
                table[name] = value
        return found

    def end_frame(self, dt: float) -> None:
        if self._starting:
            for post in self._starting:
                post["live"] = True
            self._starting.clear()
            self._posted_now.clear()

    def _seen_by(self, mod: str) -> dict[str, Any]:
        posts = self._posts.of(mod).items()
        seen: dict[str, Any] = {
            "handles": {key: {"live": post["live"], "class": post["class"]} for key, post in posts},
            "set_globals": dict(self._globals.of(mod)),
            "inputs": list(self._inputs.of(mod).values()),
            "tuning": sorted(path for leaves in self._patches.of(mod).values() for path in leaves),
            "events": self._events.delivered.get(mod),
        }
        if watch := self._settings.of(mod).get("watch"):
            values = {name: value for _, name, value in self._globals}
            seen["watch"] = {
                "globals": {name: values.get(name, 0) for name in watch["globals"]},
                "mixmap": [output | _SILENT_OUTPUT for output in watch["mixmap"]],
            }
        return seen

    def snapshot(self, fields: SnapshotFields) -> None:
        seen = _NOBODY
        if self._users or self._events.delivered:
            mods = sorted(self._users.union(self._events.delivered))
            seen = {mod: self._seen_by(mod) for mod in mods}
        if self._info is None or self._events.has_content:
            self._info = self._describe_audio()
        fields["audio"], fields["audio_info"] = seen, self._info

    def _describe_audio(self) -> dict[str, Any]:
        return {
            "native": True,
            "map_epoch": self._map_epoch,
            **dict.fromkeys(("generation", "restarts", "swaps"), 0),
            "overlays": self._events.overlays,
            "conflicts": (),
            "mixmap_inputs": len(list(self._inputs)),
            "seed": next((value for _, key, value in self._settings if key == "seed"), None),
            "map": {"stem": self.host.map.name},
            "tags": EVENT_TAGS,
        }

    def release(self, mod: str) -> None:
        super().release(mod)
        self._users.discard(mod)
        self._info = None

    def change_world(self) -> None:
        """Posts end and globals go back. Watches, inputs and tuning stay."""
        self._map_epoch += 1
        self._info = None
        self._globals.clear()
        self._starting.clear()
        self._posted_now.clear()
        for _, _, post in self._posts:
            post["live"] = False

    def describe(self, mod: str) -> dict[str, Any]:
        patches = self._patches.of(mod).values()
        held = {
            "audio_posts": given(dict(self._posts.of(mod))),
            "audio_globals": dict(self._globals.of(mod)),
            "mixmap_inputs": {key: row["value"] for key, row in self._inputs.of(mod).items()},
            "audio_tuning": {path: value for leaves in patches for path, value in leaves.items()},
            "audio_settings": dict(self._settings.of(mod)),
        }
        return {section: entries for section, entries in held.items() if entries}
