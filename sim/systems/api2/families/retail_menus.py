"""`sdk.menus`: the mods' commands, and what a player does in the retail menus."""

from collections.abc import Mapping
from typing import Any

from .....base.errors import SkatemodError
from .....base.hints import did_you_mean
from .....game.codes.sim import UNCONFIRMED_RETAIL_NAME
from .....game.errors import Refusal
from .....game.limits import SOURCE_BYTES
from .....game.models.png import load_png
from .....game.sdk.api2.families.retail_menus import ENTRY_KINDS, MAX_ENTRIES
from ....core.commands import Command, Handler
from ....core.host import Host
from ..presentation.slots import Limit, Slots, SlotSystem
from .camera_angle import MENUS, CameraAngle
from .menu_registry import CAMERA_ROW, KNOWN_RETAIL, EntryId, MenuEntry, MenuRegistry, MenuValue

TOUCHED = Limit("menu entries", f"{MAX_ENTRIES} menu entries per mod maximum", MAX_ENTRIES)
_KNOWN_SCREENS = 13
_REQUIRED = {"item": ("category",), "setting": ("widget", "screen")}
_STAND_IN = "retail menus: only the entries that the game's source names are known, and no movie"
_NOT_DRAWN = "retail menus: api2-main does not draw them, so only a test can choose an entry there"


class RetailMenus(SlotSystem):
    family = "retail_menus"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.registry = MenuRegistry()
        self._touched: Slots[EntryId] = self.slots(TOUCHED)
        self._artwork: Slots[str] = self.slots()
        self._events: list[tuple[str, str, dict[str, Any]]] = []
        self._camera = host.system(CameraAngle)
        self.publish()
        host.reads.on_first("menus", lambda: self.reporter.approximate(_STAND_IN))

    def handlers(self) -> Mapping[str, Handler]:
        return {
            **{f"menu_{kind}": self._edit for kind in ENTRY_KINDS},
            "menu_hide": self._hide,
            "menu_handle": self._handle,
            "menu_unhandle": self._unhandle,
            "menu_set_value": self._set_value,
            "menu_movie": self._replace_movie,
            "menu_bitmap": self._replace_bitmap,
        }

    def _find(self, command: Command, id: EntryId) -> MenuEntry | None:
        """The entry, if it exists. An id that looks retail is taken to be on the disc."""
        self.reporter.approximate(_STAND_IN)
        if not self.host.build.has("more_menus"):
            self.reporter.approximate(_NOT_DRAWN)
        looks_retail = "." not in id.id and (id.id[0].isupper() or id.kind not in ENTRY_KINDS)
        if looks_retail and id not in KNOWN_RETAIL:
            known = (each.id for each in sorted(KNOWN_RETAIL) if each.kind == id.kind)
            help = did_you_mean(id.id, known, f"a new entry is named {command.mod}.<name>")
            message = f"the game refuses this unless the player's disc has the {id.kind} {id.id!r}"
            self.reporter.warn(UNCONFIRMED_RETAIL_NAME, f"{message}; {help}", command)
            self.registry.entries.setdefault(id, MenuEntry(retail=True))
        return self.registry.find(id)

    def _touch(self, command: Command, id: EntryId) -> None:
        self._touched.put(command, f"{id.kind}/{id.id}", id)

    def _edit(self, command: Command) -> None:
        id = EntryId(command.kind.removeprefix("menu_"), command.fields["id"])
        options, is_new = command.fields["options"], not self._find(command, id)
        if is_new and not id.id.startswith(f"{command.mod}."):
            text = f"new menu entry {id.id} must be named {command.mod}.<name>"
            raise Refusal(text, f'call it "{command.mod}.{id.id}"')
        self._touch(command, id)
        for name in _REQUIRED.get(id.kind, ()) if is_new else ():
            if options[name] is None:
                raise Refusal(f"new {id.kind} {id.id} needs a {name}", f"add `{name}`")
        if id.kind == "setting" and (options["screen"] or 0) >= _KNOWN_SCREENS:
            text = f"setting {id.id}: no screen {options['screen']}"
            raise Refusal(text, f"use 0 to {_KNOWN_SCREENS - 1}")
        self.registry.entries.setdefault(id, MenuEntry()).edits.append((command.mod, options))
        self.publish()

    def _existing(self, command: Command) -> MenuEntry:
        id = EntryId(command.fields["entry"], command.fields["id"])
        if not (entry := self._find(command, id)):
            raise Refusal(f"no menu entry {id.id}", f"add the {id.kind} first")
        self._touch(command, id)
        return entry

    def _hide(self, command: Command) -> None:
        self._existing(command).hidden.append((command.mod, command.fields["modes"] or ()))

    def _handle(self, command: Command) -> None:
        entry, options = self._existing(command), command.fields["options"]
        entry.unbind(command.mod)
        entry.handling[command.mod] = options
        if options["value"] is not None:
            entry.values[command.mod] = options["value"]
        self.publish()

    def _unhandle(self, command: Command) -> None:
        if entry := self.registry.find(EntryId(command.fields["entry"], command.fields["id"])):
            entry.unbind(command.mod)
            self.publish()

    def _set_value(self, command: Command) -> None:
        id, value = EntryId("setting", command.fields["id"]), command.fields["value"]
        entry = self._find(command, id)
        if entry is None or entry.value is None:
            help = 'give it one with sdk.menus.handle("setting", id, { value = ... })'
            raise Refusal(f"menu setting {id.id} has no bound value", help)
        if not self.registry.is_enabled(entry):
            help = "its `enabled` or `visible` condition is false"
            raise Refusal(f"menu setting {id.id} is not enabled", help)
        if entry.value_owner == command.mod:
            self._change(id, entry, value)
            return
        self._touch(command, id)
        entry.values.pop(command.mod, None)
        entry.values[command.mod] = value
        self.publish()

    def _replace_movie(self, command: Command) -> None:
        from msgspec import DecodeError, json

        self.reporter.approximate(_STAND_IN)
        path = command.fields["path"]
        try:
            json.decode(self.host.packages[command.mod].files.read(path, SOURCE_BYTES))
        except (DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise Refusal(str(error), f"{path} has to be JSON") from None
        self._artwork.put(command, command.fields["name"], path)

    def _replace_bitmap(self, command: Command) -> None:
        self.reporter.approximate(_STAND_IN)
        fields = command.fields
        load_png(self.host.packages[command.mod].files, fields["path"])
        self._artwork.put(command, f"{fields['movie']}#{fields['bitmap']}", fields["path"])

    def _change(self, id: EntryId, entry: MenuEntry, value: MenuValue) -> None:
        entry.values[entry.value_owner] = value
        self._queue("menu_value", entry.value_owner, id, entry)
        self.publish()

    def _queue(self, event: str, mod: str | None, id: EntryId, entry: MenuEntry) -> None:
        fields: dict[str, Any] = {"entry": id.kind, "id": id.id, "mode": self.registry.mode}
        if entry.value is not None:
            fields["value"] = entry.value
        if mod:
            self._events.append((event, mod, fields))

    def publish(self) -> None:
        """Call this after a change to the mode or to a value."""
        rows = {id.id: e for id, e in self.registry.entries.items() if id.kind == "setting"}
        values = {id: row.value for id, row in rows.items() if row.exists and row.values}
        field = {"mode": self.registry.mode, "loaded": True, "values": values, "movies": {}}
        self.host.standing["menus"] = field
        row, camera = self.registry.entries[CAMERA_ROW], self._camera
        camera.select("high" if row.values[None] else "low")
        if camera.owner in (None, MENUS):
            camera.force(MENUS, row.value_owner and ("high" if row.value else "low"))

    def choices(self, mod: str, event: str = "select") -> list[EntryId]:
        """The entries whose `select`, `highlight` or `value` event would now reach `mod`."""
        registry = self.registry
        return [
            id
            for id, entry in registry.entries.items()
            if (entry.value_owner if event == "value" else entry.handler(event)) == mod
            and registry.is_visible(id)
            and (event == "highlight" or registry.is_enabled(entry))
        ]

    def _shown(self, name: str, kind: str | None) -> tuple[EntryId, MenuEntry]:
        ids = [id for id in self.registry.entries if self.registry.find(id)]
        found = [id for id in ids if id.id == name and kind in (None, id.kind)]
        if len(found) != 1:
            help = did_you_mean(name, (id.id for id in ids), "the mod has to add it first")
            problem = "is the id of several kinds of entry" if found else "is no menu entry"
            raise SkatemodError(f"{name!r} {problem}", "give `entry`" if found else help)
        if not self.registry.is_visible(found[0]):
            raise SkatemodError(f"the menu entry {name!r} does not show in {self.registry.mode}")
        return found[0], self.registry.entries[found[0]]

    def _enabled(self, name: str, kind: str | None) -> tuple[EntryId, MenuEntry]:
        id, entry = self._shown(name, kind)
        if not self.registry.is_enabled(entry):
            help = "it needs sdk.menus.handle, and its `enabled` condition has to hold"
            raise SkatemodError(f"the menu entry {name!r} is disabled", help)
        return id, entry

    def select(self, name: str, kind: str | None = None, confirm: bool = True) -> None:
        """Choose an entry as the player. `confirm` is the answer, if the game asks first."""
        id, entry = self._enabled(name, kind)
        questions = (each["confirm"] for each in entry.handling.values() if each["confirm"])
        if confirm or not any(self.registry.holds(each["when"]) for each in questions):
            self._queue("menu_select", entry.handler("select"), id, entry)

    def highlight(self, name: str, kind: str | None = None) -> None:
        id, entry = self._shown(name, kind)
        self._queue("menu_highlight", entry.handler("highlight"), id, entry)

    def change(self, name: str, value: MenuValue) -> None:
        """Set a settings row as the player."""
        id, entry = self._enabled(name, "setting")
        if entry.value is None:
            raise SkatemodError(f"the menu entry {name!r} has no value", "select it instead")
        self._change(id, entry, value)

    def set_camera_angle(self, angle: str) -> None:
        """Change the player's own setting, which lies under any mod's value."""
        self.registry.entries[CAMERA_ROW].values[None] = int(angle == "high")
        self.publish()

    def after_apply(self) -> None:
        if self._events:
            events, self._events = self._events, []
            for event, mod, fields in events:
                self.host.send_event(event, mod, **fields)

    def release(self, mod: str) -> None:
        super().release(mod)
        self.registry.release(mod)
        self._events = [event for event in self._events if event[1] != mod]
        self.publish()

    def change_world(self) -> None:
        for mod in self.host.packages:
            self.release(mod)

    def describe(self, mod: str) -> dict[str, Any]:
        registry = self.registry
        entries = {
            id.id: {
                "entry": id.kind,
                **entry.options,
                "value": entry.value,
                "visible": registry.is_visible(id),
                "enabled": registry.is_enabled(entry),
            }
            for id in self._touched.of(mod).values()
            if (entry := registry.find(id))
        }
        parts = {"menu_entries": entries, "menu_artwork": dict(self._artwork.of(mod))}
        return {name: part for name, part in parts.items() if part}
