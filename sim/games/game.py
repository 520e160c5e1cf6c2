"""One player's game: the mods, the systems and the frame loop that both APIs share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Any, ClassVar, TypeVar

from ...base.errors import SkatemodError
from ...game.builds import TICK_SECONDS, TICKS_PER_SECOND
from ...game.errors import Refusal
from ...game.numbers import f32
from ...game.sdk.catalog import sdk_for
from ...project.mod import Mod
from ..core.commands import CallSite, Command, Handler
from ..core.entries import SentEvent
from ..core.host import SnapshotReads
from ..core.input import Input
from ..core.journal import Journal
from ..core.options import GameOptions, SettingValue
from ..core.reporter import Reporter
from ..core.system import SnapshotFields, System
from ..maps.catalog import load_map
from ..mods.faults import ModFault
from ..mods.mod_run import ModRun
from ..mods.settings import menu_value, setting_owners, starting_settings

_System = TypeVar("_System")

_MAX_FRAME_SECONDS = 0.25
_MAX_UNDIGESTED = 32
_kind_and_fields = attrgetter("kind", "fields")


class SimGame(ABC):
    """One player's game: it runs the mods and the systems, and is their `Host`.

    `start()` loads the mods, which is tick 0. Each `step()` is one more tick.
    """

    SYSTEMS: ClassVar[tuple[type[System], ...]]
    """The systems, in the order in which their hooks run."""

    def __init__(
        self, mods: Sequence[Mod], options: GameOptions, journal: Journal, peer: str = "0"
    ) -> None:
        packages = sorted(mods, key=lambda mod: mod.manifest.id)
        self._packages = {mod.manifest.id: mod for mod in packages}
        self.packages: Mapping[str, Mod] = self._packages
        self.build = packages[0].build
        self.sdk = sdk_for(self.build)
        self.options = options
        self.peer = peer
        self.tick = 0
        self.journal = journal
        self.reporter = Reporter(journal, self.packages, lambda: self.tick)
        self.reads = SnapshotReads()
        self.paused = False
        self.replay = False
        self.standing: SnapshotFields = {}
        self.input = Input(self.standing, shows_pad=self.build.api == 2)
        self.map = load_map(options.map, self.build)
        self.map_field = self.standing["map"] = {"name": self.map.name, "generation": 1}
        self.snapshot: SnapshotFields = {}
        """The last snapshot built."""
        self.staged: list[Callable[[], object]] = []
        """What the player does as the next tick begins."""
        self.observers: list[Callable[[], None]] = []
        self.before_command: list[Callable[[Command], None]] = []
        """Each sees every command about to be carried out, and may raise `Refusal`."""
        settings = starting_settings(packages, options.settings)
        self.handlers: dict[str, Handler] = {}
        self.mods = {
            id: ModRun(self, package, settings[id], self.handlers, self.stop)
            for id, package in self.packages.items()
        }
        self._runs = list(self.mods.values())
        self._queued_events: list[tuple[str | None, dict[str, Any]]] = []
        self._next_map = None
        self._frame_dt = f32(min(1 / options.fps, _MAX_FRAME_SECONDS))
        self._tick_dt = TICK_SECONDS
        self._frames = 0
        self._in_frame = False
        self._has_ui_update = "on_ui_update" in self.sdk.callbacks
        self.systems: list[System] = []
        self._describers: dict[str, System] = {}
        self._by_class: dict[type, Any] = {}
        for kind in self.SYSTEMS:
            if kind.family and not self.build.has(kind.family):
                continue
            self.systems.append(kind(self))
            self.handlers.update(self.systems[-1].handlers())
        self._snapshot_hooks = self._hooks("snapshot")
        self._before_mods = self._hooks("before_mods")
        self._after_snapshot = self._hooks("after_snapshot")
        self._before_apply = self._hooks("before_apply")
        self._steps = self._hooks("step") + self._hooks("after_step")
        self._end_frame = self._hooks("end_frame")
        self._state = self._hooks("state")
        self._mod_snapshot = self._hooks("mod_snapshot")

    @abstractmethod
    def _first_snapshot(self) -> SnapshotFields:
        """What mods see when they are first loaded."""

    @abstractmethod
    def _begin_frame(self) -> None: ...

    @abstractmethod
    def _apply(self) -> None:
        """Carry out every mod's pending commands."""

    @abstractmethod
    def _stopped(self, mod: str) -> None: ...

    @property
    def running(self) -> list[str]:
        return [run.id for run in self._runs if run.sandbox is not None]

    def system(self, kind: type[_System]) -> _System:
        if kind not in self._by_class:
            self._by_class[kind] = next(s for s in self.systems if isinstance(s, kind))
        return self._by_class[kind]

    def start(self, tick: int = 0) -> None:
        """Load the mods. `tick` is for a peer who joins a run that is under way."""
        self.tick = tick
        self._frames = self._frame_of(tick)
        self.snapshot = self._first_snapshot()
        for run in self._runs:
            run.start(self.snapshot)
        self._apply()

    def step(self) -> None:
        """Run one fixed tick, and the frames that `fps` puts around it."""
        self.tick += 1
        while self.staged:
            self.staged.pop(0)()
        one_frame_a_tick = self.options.fps == TICKS_PER_SECOND
        frame = self.tick if one_frame_a_tick else self._frame_of(self.tick)
        if not self._in_frame:
            self._begin_frame()
            while self._frames + 1 < frame:  # too short to reach this tick
                self._finish_frame()
                self._begin_frame()
            self._in_frame = True
        if not self.paused:
            self._fixed_tick()
        if one_frame_a_tick or self._frame_of(self.tick + 1) > frame:
            self._finish_frame()
        for observer in self.observers:
            observer()

    def run(self, ticks: int) -> None:
        for _ in range(ticks):
            self.step()

    def set(self, name: str, value: SettingValue) -> None:
        """Change the setting `KEY` or `MOD/KEY` in the game's menu."""
        owners, key = setting_owners((run.package for run in self._runs), name)
        for package in owners:
            self._change_setting(
                self.mods[package.manifest.id], key, menu_value(package, key, value)
            )

    def reset_settings(self, mod: str | None = None) -> None:
        for run in self._chosen(mod):
            settings = run.package.manifest.settings
            for key in sorted(settings):
                self._change_setting(run, key, settings[key].default)

    def change_map(self, spec: str) -> None:
        """Load another map. The mods learn of it when the next frame begins."""
        self._next_map = load_map(spec, self.build)

    def reload(self, mod: str | None = None) -> None:
        """Restart one mod, or all, as a changed file or turning it on in the menu does."""
        for run in self._chosen(mod):
            self.stop(run.id)
            self._stopped(run.id)
            run.start(self.snapshot)
        self._apply()

    def replace_package(self, package: Mod) -> None:
        """Give a mod other files. As in the game, the settings that are still valid are kept."""
        run = self.mods[package.manifest.id]
        run.package = self._packages[run.id] = package
        run.settings = {
            key: run.settings[key] if setting.accepts(run.settings.get(key)) else setting.default
            for key, setting in sorted(package.manifest.settings.items())
        }
        self.reporter.forget_suppressions()

    def disable(self, mod: str | None = None) -> None:
        for run in self._chosen(mod):
            self.stop(run.id)
        self._apply()

    def stop(self, mod: str) -> None:
        run = self.mods[mod]
        if not run.running:
            return
        run.stop(self.snapshot)
        self._stopped(mod)

    def fail(self, site: CallSite, refusal: Refusal) -> None:
        run = self.mods[site.mod]
        if run.running:
            run.record(ModFault(refusal.text, refusal.help, site.line), site.callback)
            self.stop(site.mod)

    def send_event(self, name: str, to: str | None = None, **fields: Any) -> None:
        self.reporter.add(SentEvent(name, fields))
        self._deliver(to, {"name": name, **fields})

    def queue_event(self, name: str, to: str | None = None, **fields: Any) -> None:
        self.reporter.add(SentEvent(name, fields))
        self._queued_events.append((to, {"name": name, **fields}))

    def describe(self, mod: str) -> dict[str, Any]:
        """A mod's entry under `mods` in the report."""
        run = self.mods[mod]
        entry: dict[str, Any] = {"running": run.running, "text": {}, "bodies": {}, "vehicles": {}}
        for system in self.systems:
            parts = system.describe(mod)
            entry.update(parts)
            self._describers.update(dict.fromkeys(parts, system))
        entry["peak"] = {
            "instructions": run.peak_instructions,
            "commands": run.peak_commands,
            "memory": run.peak_memory,
        }
        return entry

    def describe_part(self, mod: str, name: str) -> Any:
        """`describe(mod).get(name)`, without the other parts if it is known whose this one is."""
        return self._describers.get(name, self).describe(mod).get(name)

    def comparison(self) -> dict[str, Any] | None:
        """How the run differs from the recording that it plays, if it plays one."""
        return None

    def settle(self) -> None:
        """Before a report: clean up after stopped mods and give the end-of-run warnings."""
        self._apply()
        for run in self._runs:
            run.sample_memory()

    def try_unloading(self) -> None:
        """End a run by calling `on_unload`, which few runs would reach. No tick may follow."""
        for run in self._runs:
            run.try_unloading(self.snapshot)

    def _frame_of(self, tick: int) -> int:
        """The frame that runs `tick`: the first to end at or after its time."""
        return math.ceil(tick * self.options.fps / TICKS_PER_SECOND - 1e-9)

    def _hooks(self, name: str) -> list[Callable[..., Any]]:
        default = getattr(System, name)
        return [getattr(s, name) for s in self.systems if getattr(type(s), name) is not default]

    def _chosen(self, mod: str | None) -> list[ModRun]:
        if mod is not None and mod not in self.mods:
            raise SkatemodError(f"no mod has the id {mod!r}", f"loaded: {', '.join(self.mods)}")
        return self._runs if mod is None else [self.mods[mod]]

    def _change_setting(self, run: ModRun, key: str, value: SettingValue) -> None:
        run.settings = {**run.settings, key: value}
        run.send(
            "on_settings", {"key": key, "value": value, "settings": run.settings}, self.snapshot
        )

    def _build_snapshot(self) -> None:
        fields = self.snapshot = self.standing.copy()
        fields["paused"], fields["replay"] = self.paused, self.replay
        for add_fields in self._snapshot_hooks:
            add_fields(fields)

    def _enter_next_map(self) -> None:
        assert self._next_map is not None
        self.map, self._next_map = self._next_map, None
        self.map_field = {"name": self.map.name, "generation": self.map_field["generation"] + 1}
        self.standing["map"] = self.map_field
        for system in self.systems:
            system.change_world()
        self._queued_events = []
        for run in self._runs:
            run.pending = []
        self._build_snapshot()
        self.send_event("world_changed", map=self.map_field)

    def _send_queued_events(self) -> None:
        events, self._queued_events = self._queued_events, []
        for to, event in events:
            self._deliver(to, event)

    def _deliver(self, to: str | None, event: dict[str, Any]) -> None:
        for run in self._chosen(to):
            run.send("on_event", event, self.snapshot)

    def _fixed_tick(self) -> None:
        self.input.publish()
        if self.replay:
            return
        for hook in self._before_mods:
            hook(TICK_SECONDS)
        self._build_snapshot()
        for hook in self._after_snapshot:
            hook()
        for run in self._runs:
            if run.sandbox is not None and run.sandbox.wants_fixed_update:
                fields = self.snapshot.copy() if self._mod_snapshot else self.snapshot
                for add_fields in self._mod_snapshot:
                    add_fields(run.id, fields)
                run.invoke("on_fixed_update", fields, self._tick_dt)
        for hook in self._before_apply:
            hook()
        self._apply()
        for hook in self._steps:
            hook(TICK_SECONDS)
        data = b"\n"  # an idle tick counts too
        for state in self._state:
            data += state()
        self.journal.undigested.append(data)

    def _finish_frame(self) -> None:
        dt = self._frame_dt
        self._frames += 1
        self._in_frame = False
        self._build_snapshot()
        paused = self.paused or self.replay
        if self._has_ui_update:
            for run in self._runs:
                if run.sandbox is not None and run.sandbox.wants_ui_update:
                    run.invoke("on_ui_update", self.snapshot, dt, paused)
        if not paused:
            for run in self._runs:
                if run.sandbox is not None and run.sandbox.wants_update:
                    run.invoke("on_update", self.snapshot, dt)
                run.elapsed += dt
        self._apply()
        for hook in self._end_frame:
            hook(dt)
        if len(self.journal.undigested) > _MAX_UNDIGESTED:
            self.journal.catch_up()

    def _carry_out(self, run: ModRun, commands: list[Command]) -> None:
        """Run a mod's commands by rank, then in order. The first refusal stops the mod."""
        if len(commands) > 1:
            commands.sort(key=lambda command: self.sdk.commands[command.kind].rank)
        self.journal.undigested.append((self.tick, run.id, list(map(_kind_and_fields, commands))))
        for command in commands:
            try:
                self.execute(command)
            except Refusal as refusal:
                self.fail(command, refusal)
                return

    def execute(self, command: Command) -> object:
        for observer in self.before_command:
            observer(command)
        kind = command.kind
        if not (command.in_range or self.sdk.commands[kind].checked_by_handler):
            self.sdk.check_execution(kind, command.fields)
        return self.handlers[kind](command)

    def _release(self, mod: str) -> None:
        for system in self.systems:
            system.release(mod)
