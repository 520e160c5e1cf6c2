"""What a test can look at."""

from typing import Any, cast

from ...base.errors import SkatemodError
from ...base.hints import did_you_mean
from ...sim.inspection import evaluate
from ...sim.mods.settings import setting_owners
from .view import Record, View

_COUNTABLE = (
    *("text", "bodies", "vehicles", "joints", "meshes", "buffers", "textures", "lights", "cubes"),
    *("triggers", "menu_entries"),
    *("canvases", "menus", "clips", "voices", "volumes", "captures", "published", "rig_overrides"),
)


class Readings(View):
    """The present state"""

    def tick(self) -> int:
        """The last tick that ran. Loading is tick 0."""
        return self._stage.session.tick

    def running(self) -> bool:
        """Whether the mod is running."""
        return self._game.mods[self._mod].running

    def text(self, key: str) -> str | None:
        """A row of the mod's text on the screen."""
        return self._part("text").get(key)

    def canvas(self, key: str) -> Record | None:
        """A canvas, with `visible` and its `items` by key."""
        return self._part("canvases").get(key)

    def menu_item(self, menu: str, item: str) -> Record | None:
        """An item's `label`, `description`, `parent` and `enabled`."""
        return self._part("menus").get(menu, {}).get("items", {}).get(item)

    def body(self, key: str) -> Record | None:
        """A body's `position`, `rotation`, `linvel` and `angvel`."""
        return self._part("bodies").get(key)

    def vehicle(self, key: str) -> Record | None:
        """A vehicle's `position`, `speed`, `phase` and [other fields](#a-vehicles-fields)."""
        return self._part("vehicles").get(key)

    def mesh(self, key: str) -> Record | None:
        """A mesh: the options of `sdk.graphics.mesh` as they are now, and its changed `nodes`."""
        return self._part("meshes").get(key)

    def player(self) -> Record:
        """The fields of `sdk.player.read()`, as the mod last saw them."""
        from ...sim.systems.skater.player import Player

        self._game.system(Player).relied_on()
        seen = (
            self._game.snapshot["player"] if self._game.tick else self._game.system(Player).record()
        )
        return cast(Record, seen() if callable(seen) else seen)

    def published(self, key: str) -> Any:
        """What this player's copy of the mod has published."""
        return self._part("published").get(key)

    def setting(self, key: str) -> Any:
        """A setting's value."""
        run = self._game.mods[self._mod]
        return run.settings[setting_owners([run.package], key)[1]]

    def count(self, what: str) -> int:
        """How many `bodies`, `joints`, `meshes`, `voices`, `lights` and so on the mod holds."""
        if what not in _COUNTABLE:
            help_text = did_you_mean(what, _COUNTABLE, f"count one of {', '.join(_COUNTABLE)}")
            raise SkatemodError(f"cannot count {what!r}", help_text)
        return len(self._part(what))

    def state(self) -> Record:
        """All that the mod holds: its entry under `mods` in `skatemod sim --format json`."""
        return self._game.describe(self._mod)

    def _part(self, name: str) -> Any:
        return self._game.describe_part(self._mod, name) or {}

    def eval(self, expression: str, file: str | None = None) -> Any:
        """A Lua expression's value in the live mod, which also sees `file`'s top-level locals."""
        return evaluate(self._game, self._mod, expression, file).value

    def digest(self) -> str:
        """A hash of every tick so far. Two runs are equal if theirs are."""
        return self._stage.session.journal.digest


class Past(View):
    """What has happened"""

    def _past(self, list_name: str, /, **wanted: str | None) -> list[Record]:
        return self._stage.history.read(list_name, peer=self._game.peer, mod=self._mod, **wanted)

    def _check_kind(self, kind: str) -> None:
        kinds = sorted(self._game.sdk.command_kinds)
        if kind not in kinds:
            help_text = did_you_mean(kind, kinds, f"the kinds are {', '.join(kinds)}")
            raise SkatemodError(f"{self._game.build.name} has no command {kind!r}", help_text)

    def log(self) -> list[str]:
        """The mod's log lines."""
        return [entry["text"] for entry in self._past("log")]

    def commands(self, kind: str | None = None) -> list[Record]:
        """Its commands that were applied: `tick`, `kind`, `callback`, `fields`, `file`, `line`."""
        if kind is not None:
            self._check_kind(kind)
        return self._past("commands", kind=kind)

    def receipts(self, key: str | None = None) -> list[Record]:
        """The receipts of its requests: `tick`, `key`, `kind`, `ok` and `error`."""
        return self._past("receipts", key=key)

    def events(self, name: str | None = None) -> list[Record]:
        """The game's events: `tick`, `name` and their fields."""
        return self._past("events", name=name)

    def contacts(self) -> list[Record]:
        """Contacts of bodies: `tick`, `phase`, `a`, `b`, `closing_speed` and `impulse`."""
        return self._past("contacts")

    def warnings(self) -> list[Record]:
        """What `skatemod sim` would warn of: `tick`, `code`, `file`, `line` and `message`."""
        return self._past("warnings")

    def errors(self) -> list[Record]:
        """Why the mod stopped: `tick`, `callback`, `file`, `line`, `field` and `message`."""
        return self._past("errors")

    def clear_history(self) -> None:
        """Empty these lists, to look only at what happens from now on."""
        self._stage.peer_game(self._peer)  # loads the mods, if this is the test's first call
        self._stage.history.clear()
