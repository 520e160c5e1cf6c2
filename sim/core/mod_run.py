"""One mod in one game: its Lua state, settings and pending commands."""

import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ...game.builds import COMMANDS_PER_CALLBACK, INSTRUCTIONS_PER_UNIT
from ...game.codes.sim import COMMAND_IN_UNLOAD, UNLOAD_FAILS
from ...game.errors import Refusal
from ...project.mod import Mod
from ...project.suppression import Suppressions
from ..lua.sandbox import LuaFailure, Sandbox
from .bridge import Bridge
from .faults import OUT_OF_MEMORY, Fault, error_fields, explain_failure, load_fault
from .lua_config import lua_config, numbered_callbacks
from .options import SettingValue
from .recorder import NEARLY_FULL
from .system import Command, Roots

if TYPE_CHECKING:
    from .game import Game

_CALLS_PER_MEMORY_SAMPLE = 512
_GARBAGE_BETWEEN_SAMPLES = 256 * 1024
_ESTIMATED_BUDGETS = (
    "budgets: the instructions and memory that the game's own sdk code takes are estimated"
)


class ModRun:
    def __init__(self, game: "Game", package: Mod, settings: dict[str, SettingValue]) -> None:
        self.game = game
        self.package = package
        self.id = package.manifest.id
        self.settings = settings
        self.pending: list[Command] = []
        """Commands of finished callbacks, waiting for the next apply pass."""
        self.elapsed: float = 0
        self.peak_instructions = self.peak_commands = self.peak_memory = 0
        self.meters: list[Callable[[int, int], None]] = []
        """Each hears the instructions and the commands of every callback."""
        self.sandbox: Sandbox | None = None
        self._bridge = Bridge(game, self.id)
        self._callbacks = numbered_callbacks(game.build)
        self._source = ""
        self._first_lines: dict[str, int | None] = {}
        """Where each callback begins, noted early because a stuck Lua state cannot be asked."""
        self._starts = 0
        self._sample_above = NEARLY_FULL * game.build.memory_bytes
        """Memory is also sampled whenever this many bytes are in use."""
        self._unload_only_warns = False
        self._covered: Counter[int] = Counter()

    @cached_property
    def suppressions(self) -> Suppressions:
        return Suppressions(self.package.config, self.package)

    @property
    def running(self) -> bool:
        return self.sandbox is not None

    def start(self, roots: Roots) -> None:
        """Make a new Lua state, run the entry file, then `on_load`."""
        game = self.game
        try:
            self._source = self.package.entry_source()
        except Refusal as refusal:
            return self.record(load_fault(refusal), "load")
        stream = zlib.crc32(f"{self.id}/{game.peer}/{self._starts}".encode())
        config = lua_config(game.build, game.options, self.id, self.package.manifest.entry, stream)
        self._starts += 1
        self.elapsed = 0
        self._unload_only_warns = False
        bridge = self._bridge = Bridge(game, self.id)
        sandbox = self.sandbox = Sandbox(bridge, config, game.build.memory_bytes)
        failure = sandbox.load(self._source.encode(), self.settings, bridge.snapshots.issue(roots))
        self._note_instructions(sandbox)
        if failure:
            self._record_failure(failure)
            return self._close()
        self._first_lines = {name: sandbox.defined_at(n) for name, n in self._callbacks.items()}
        if sandbox.used_bytes() > NEARLY_FULL * game.build.memory_bytes:
            self.sample_memory()
        # The entry file's commands stay in the batch: they share on_load's allowance.
        self.invoke("on_load", roots)
        return self.sample_memory()

    def invoke(self, callback: str, roots: Roots, dt: float = 0, paused: bool = False) -> None:
        sandbox, bridge = self.sandbox, self._bridge
        if sandbox is None:
            return
        bridge.callback = callback
        snapshot = bridge.snapshots.issue(roots)
        failure = sandbox.invoke(self._callbacks[callback], snapshot, self.elapsed, dt, paused)
        if sandbox.spent > self.peak_instructions:
            self._note_instructions(sandbox)
        batch = bridge.batch
        for meter in self.meters:
            meter(sandbox.spent, len(batch))
        if len(batch) > self.peak_commands:
            self.peak_commands = len(batch)
            if not failure:
                self.game.usage(batch[-1], "commands", len(batch), COMMANDS_PER_CALLBACK)
        if failure:
            self._record_failure(failure)
            if callback != "on_unload":
                self.game.stop(self.id)
            return
        if batch:
            self.pending += batch
            batch.clear()
        if bridge.missing_names:
            bridge.warn_of_missing_names()
        due = sandbox.calls % _CALLS_PER_MEMORY_SAMPLE == 0
        if (due or sandbox.used_bytes() > self._sample_above) and callback != "on_unload":
            self.sample_memory()

    def send(self, callback: str, payload: object, roots: Roots) -> None:
        """Call `on_event` or `on_settings`."""
        if self.sandbox is not None:
            self.sandbox.stage(payload)
            self.invoke(callback, roots)

    def stop(self, roots: Roots) -> None:
        """Run `on_unload`, whose commands the game drops, and end the Lua state."""
        self._unload(roots)
        self._close()

    def try_unloading(self, roots: Roots) -> None:
        """After the last tick: warn of what `on_unload` gets wrong, and leave all as it is."""
        self._unload_only_warns = True
        self._unload(roots)

    def _unload(self, roots: Roots) -> None:
        self.pending = []
        self.invoke("on_unload", roots)
        dropped, self.pending = self.pending, []
        if dropped:
            kinds = ", ".join(dict.fromkeys(command.kind for command in dropped))
            self.game.warn(
                COMMAND_IN_UNLOAD,
                f"the game drops every command of on_unload ({kinds}); "
                "it releases what a mod owns by itself",
                min(dropped, key=Command.only_clears),  # a lost teleport matters more
            )

    def abandon(self, message: str, help: str, line: int | None) -> None:
        """Give up on a Lua state that is stuck in another thread, without touching it."""
        callback = self._bridge.callback
        self.record(Fault(message, help, line or self._first_lines.get(callback)), callback)
        self.pending, self.sandbox = [], None

    def sample_memory(self) -> None:
        if self.sandbox is None:
            return
        held, allowed = self.sandbox.live_bytes(), self.game.build.memory_bytes
        self._sample_above = max(NEARLY_FULL * allowed, held + _GARBAGE_BETWEEN_SAMPLES)
        if held > self.peak_memory:
            self.peak_memory = held
            self._note_budget("bytes of memory", held, allowed)

    def coverage(self) -> Counter[int]:
        """How often each line of the entry file ran, over all reloads."""
        return self._covered + Counter(self.sandbox.covered_lines() if self.sandbox else {})

    def record(self, fault: Fault, callback: str) -> None:
        """Put an error in the journal."""
        self._unload_only_warns = True  # the game shows the first failure
        fields = error_fields(fault, self.id, callback, fault.place or self.place(fault.line))
        for file, line in map(self.place, fault.callers):
            fields["callers"].append({"file": file, "line": line})
        unapplied = (*self.pending, *self._bridge.batch)
        fields["lost_log"] += [c.fields["text"] for c in unapplied if c.kind == "log"]
        self.game.record("errors", **fields)

    def place(self, line: int | None) -> tuple[str, int | None]:
        """The source file and line behind a line of the entry file."""
        return (self.package.manifest.entry, None) if line is None else self.package.locate(line)

    def _here(self) -> Command:
        """The line that last ran, or failing that the callback's first."""
        sandbox, callback = self.sandbox, self._bridge.callback
        line = sandbox.last_line if sandbox else None
        if sandbox and not line and callback in self._callbacks:
            line = sandbox.defined_at(self._callbacks[callback])
        return Command("", {}, self.id, callback, line)

    def _note_instructions(self, sandbox: Sandbox) -> None:
        self.peak_instructions = max(self.peak_instructions, sandbox.spent)
        allowed = self.game.build.instruction_units * INSTRUCTIONS_PER_UNIT
        if sandbox.spent <= allowed:
            self._note_budget("instructions", sandbox.spent, allowed)

    def _note_budget(self, what: str, used: int, allowed: int) -> None:
        if used > NEARLY_FULL * allowed:
            self.game.approximate(_ESTIMATED_BUDGETS)
            self.game.usage(self._here(), what, used, allowed)

    def _record_failure(self, failure: LuaFailure) -> None:
        bridge = self._bridge
        fault = explain_failure(failure, bridge, self._source)
        if failure.kind == "budget" or failure.text == OUT_OF_MEMORY:
            self.game.approximate(_ESTIMATED_BUDGETS)
        if failure.text == OUT_OF_MEMORY:
            self.peak_memory = self.game.build.memory_bytes
        fault = replace(fault, line=fault.line or self._here().line)
        if bridge.callback == "on_unload" and self._unload_only_warns:
            message = "; ".join(filter(None, (f"on_unload fails: {fault.message}", fault.help)))
            self.game.warn(UNLOAD_FAILS, message, mod=self.id, line=fault.line)
        else:
            self.record(fault, bridge.callback)
        bridge.warn_of_missing_names()
        bridge.batch.clear()

    def _close(self) -> None:
        if self.game.options.coverage:
            self._covered = self.coverage()
        self.sandbox = None
