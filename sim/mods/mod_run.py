"""One mod in one game: its Lua state, settings and pending commands."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ...game.builds import COMMANDS_PER_CALLBACK, INSTRUCTIONS_PER_UNIT
from ...game.codes.sim import COMMAND_IN_UNLOAD, UNLOAD_FAILS
from ...game.errors import Refusal
from ...game.sdk.catalog import Sdk
from ...project.mod import Mod
from ..core.commands import CallSite, Command, Handler, only_clears
from ..core.entries import ModError
from ..core.host import Host
from ..core.options import SettingValue
from ..core.reporter import NEARLY_FULL
from ..core.system import SnapshotFields
from ..lua.sandbox import LuaFailure, Sandbox
from .bridge import Bridge
from .faults import OUT_OF_MEMORY, ModFault, explain_failure, load_fault
from .inspector import Inspector
from .lua_config import lua_config, numbered_callbacks
from .spending import Spending, find_spending

_CALLS_PER_MEMORY_SAMPLE = 512
_GARBAGE_BETWEEN_SAMPLES = 256 * 1024
_ESTIMATED_BUDGETS = (
    "budgets: instructions are counted to within 3% of the game's, and memory is estimated"
)


def random_stream(mod: str, peer: str = "0", earlier_starts: int = 0) -> int:
    """The second seed of `math.random`, which differs for each mod, player and restart."""
    return zlib.crc32(f"{mod}/{peer}/{earlier_starts}".encode())


def _tidies(command: Command, sdk: Sdk) -> bool:
    """Whether a command may only undo something that the game releases with the mod anyway."""
    spec = sdk.commands[command.kind]
    if spec.outlasts_mod:
        return False
    return (
        only_clears(command, sdk)
        or spec.may_restore
        or any(value is False for value in command.fields.values())
    )


class ModRun:
    """Starts and stops one mod's Lua state, calls its callbacks and collects their commands."""

    def __init__(
        self,
        host: Host,
        package: Mod,
        settings: dict[str, SettingValue],
        handlers: Mapping[str, Handler],
        on_failure: Callable[[str], None],
    ) -> None:
        self.host = host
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
        self.on_start: list[Callable[[Sandbox], None]] = []
        """Each is given every new Lua state, before the entry file runs in it."""
        self._inspector: Inspector | None = None
        self._handlers, self._on_failure = handlers, on_failure
        self._bridge = self._new_bridge()
        self._callbacks = numbered_callbacks(host.build)
        self._source = ""
        self._first_lines: dict[str, int | None] = {}
        """Where each callback begins, noted early because a stuck Lua state cannot be asked."""
        self._starts = 0
        self._sample_above = NEARLY_FULL * host.build.memory_bytes
        """Memory is also sampled whenever this many bytes are in use."""
        self._has_failed = False
        self._covered: Counter[int] = Counter()

    @property
    def running(self) -> bool:
        return self.sandbox is not None

    @property
    def callback(self) -> str:
        """The callback that is running, or that ran last."""
        return self._bridge.callback

    @property
    def inspector(self) -> Inspector | None:
        """Looks into the Lua state, while there is one."""
        return self._inspector if self.sandbox else None

    def start(self, snapshot: SnapshotFields) -> None:
        """Make a new Lua state, run the entry file, then `on_load`."""
        host = self.host
        try:
            self._source = self.package.entry_source()
        except Refusal as refusal:
            self.record(load_fault(refusal), "load")
            return None
        stream = random_stream(self.id, host.peer, self._starts)
        config = lua_config(host.build, host.options, self.id, self.package.manifest.entry, stream)
        self._starts += 1
        self.elapsed = 0
        self._has_failed = False
        bridge = self._bridge = self._new_bridge()
        sandbox = self.sandbox = Sandbox(bridge, config, host.build.memory_bytes)
        self._inspector = Inspector(sandbox, bridge, self.package)
        for listener in self.on_start:
            listener(sandbox)
        failure = sandbox.load(
            self._source.encode(), self.settings, bridge.snapshots.issue(snapshot)
        )
        self._note_instructions(sandbox)
        if failure:
            self._record_failure(failure)
            return self._close()
        self._first_lines = {name: sandbox.defined_at(n) for name, n in self._callbacks.items()}
        if sandbox.used_bytes() > NEARLY_FULL * host.build.memory_bytes:
            self.sample_memory()
        # The entry file's commands stay in the batch: they share on_load's allowance.
        self.invoke("on_load", snapshot)
        return self.sample_memory()

    def invoke(
        self, callback: str, snapshot: SnapshotFields, dt: float = 0, paused: bool = False
    ) -> None:
        sandbox, bridge = self.sandbox, self._bridge
        if sandbox is None:
            return
        bridge.callback = callback
        if callback == "on_fixed_update":
            bridge.fixed_update = self.host.tick, snapshot
        snapshots, number = bridge.snapshots, self._callbacks[callback]
        serial = snapshots.issue(snapshot)
        failure = sandbox.invoke(number, serial, snapshots.changed, self.elapsed, dt, paused)
        if sandbox.spent > self.peak_instructions:
            self._note_instructions(sandbox)
        batch = bridge.batch
        for meter in self.meters:
            meter(sandbox.spent, len(batch))
        if len(batch) > self.peak_commands:
            self.peak_commands = len(batch)
            if not failure:
                self.host.reporter.usage(batch[-1], "commands", len(batch), COMMANDS_PER_CALLBACK)
        if failure:
            self._record_failure(failure)
            if callback != "on_unload":
                self._on_failure(self.id)
            return
        if batch:
            self.pending += batch
            batch.clear()
        if bridge.missing_names:
            bridge.warn_of_missing_names()
        if snapshots.crowded:
            snapshots.keep_only(sandbox.held_snapshots())
        due = sandbox.calls % _CALLS_PER_MEMORY_SAMPLE == 0
        if (due or sandbox.used_bytes() > self._sample_above) and callback != "on_unload":
            self.sample_memory()

    def send(self, callback: str, payload: object, snapshot: SnapshotFields) -> None:
        """Call `on_event` or `on_settings`."""
        if self.sandbox is not None:
            self.sandbox.stage(payload)
            self.invoke(callback, snapshot)

    def stop(self, snapshot: SnapshotFields) -> None:
        """Run `on_unload`, whose commands the game drops, and end the Lua state."""
        self._unload(snapshot)
        self._close()

    def try_unloading(self, snapshot: SnapshotFields) -> None:
        """After the last tick: report what `on_unload` gets wrong, and leave all as it is."""
        self._unload(snapshot)

    def _unload(self, snapshot: SnapshotFields) -> None:
        self.pending = []
        self.invoke("on_unload", snapshot)
        dropped, self.pending = self.pending, []
        if missed := [command for command in dropped if not _tidies(command, self.host.sdk)]:
            kinds = ", ".join(dict.fromkeys(command.kind for command in dropped))
            self.host.reporter.warn(
                COMMAND_IN_UNLOAD,
                f"the game drops every command of on_unload ({kinds}); "
                "it releases what a mod owns by itself",
                missed[0],
            )

    def _new_bridge(self) -> Bridge:
        return Bridge(self.host, self.id, self._handlers, self._give_up)

    def _give_up(self, line: int | None, seconds: float) -> dict[str, Any]:
        """Record that the Lua state is stuck in another thread, and drop it without touching it."""
        callback = self._bridge.callback
        fault = ModFault(
            f"Lua did not return within {seconds:g} s; the game would freeze here",
            "no budget stops a backtracking pattern, or work on a huge string or list; "
            "simplify the pattern or shorten the data",
            line or self._first_lines.get(callback),
        )
        error = self.record(fault, callback)
        self.pending, self.sandbox = [], None
        return error.to_dict()

    def sample_memory(self) -> None:
        if self.sandbox is None:
            return
        held, allowed = self.sandbox.live_bytes(), self.host.build.memory_bytes
        self._sample_above = max(NEARLY_FULL * allowed, held + _GARBAGE_BETWEEN_SAMPLES)
        if held > self.peak_memory:
            self.peak_memory = held
            self._note_budget("bytes of memory", held, allowed)

    def coverage(self) -> Counter[int]:
        """How often each line of the entry file ran, over all reloads."""
        return self._covered + Counter(self.sandbox.covered_lines() if self.sandbox else {})

    def record(self, fault: ModFault, callback: str) -> ModError:
        """Put an error in the journal."""
        self._has_failed = True  # the game shows the first failure
        reporter, unapplied = self.host.reporter, (*self.pending, *self._bridge.batch)
        error = ModError(
            self.id,
            callback,
            *(fault.place or reporter.locate(self.id, fault.line)),
            fault.message,
            fault.help,
            fault.field,
            callers=[reporter.locate(self.id, line) for line in fault.callers],
            locals=fault.locals,
            lost_log=[command.fields["text"] for command in unapplied if command.kind == "log"],
        )
        reporter.add(error)
        return error

    def _here(self) -> CallSite:
        """The line that last ran, or failing that the callback's first."""
        sandbox, callback = self.sandbox, self._bridge.callback
        line = sandbox.last_line if sandbox else None
        if sandbox and not line and callback in self._callbacks:
            line = sandbox.defined_at(self._callbacks[callback])
        return self._bridge.site(line)

    def _note_instructions(self, sandbox: Sandbox) -> None:
        self.peak_instructions = max(self.peak_instructions, sandbox.spent)
        allowed = self.host.build.instruction_units * INSTRUCTIONS_PER_UNIT
        if NEARLY_FULL * allowed < sandbox.spent <= allowed:
            self._note_budget("instructions", sandbox.spent, allowed, self._spending())

    def _spending(self) -> Spending | None:
        """What the last callback spent its instructions on, if its own code was sampled."""
        assert self.sandbox and self._inspector
        samples = self.sandbox.stack_samples
        return find_spending(samples, self._inspector.source) if samples else None

    def _note_budget(
        self, what: str, used: int, allowed: int, spending: Spending | None = None
    ) -> None:
        if used > NEARLY_FULL * allowed:
            self.host.reporter.approximate(_ESTIMATED_BUDGETS)
            site = self._bridge.site(spending.lines[0]) if spending else self._here()
            self.host.reporter.usage(site, what, used, allowed, spending.text if spending else "")

    def _record_failure(self, failure: LuaFailure) -> None:
        bridge = self._bridge
        fault = explain_failure(failure, bridge, self._source)
        if failure.kind == "budget" or failure.text == OUT_OF_MEMORY:
            self.host.reporter.approximate(_ESTIMATED_BUDGETS)
        if failure.text == OUT_OF_MEMORY:
            self.peak_memory = self.host.build.memory_bytes
        fault = replace(fault, line=fault.line or self._here().line)
        if failure.lines and self._inspector:
            fault = replace(fault, locals=self._inspector.failing_locals())
        if failure.kind == "budget" and (spending := self._spending()):
            fault = spending.blame(fault)
        if bridge.callback == "on_unload" and self._has_failed:
            message = "; ".join(filter(None, (f"on_unload fails: {fault.message}", fault.help)))
            self.host.reporter.warn(UNLOAD_FAILS, message, bridge.site(fault.line))
        else:
            self.record(fault, bridge.callback)
        bridge.warn_of_missing_names()
        bridge.batch.clear()

    def _close(self) -> None:
        if self.host.options.coverage:
            self._covered = self.coverage()
        self.sandbox = self._inspector = None
