"""One mod's Lua state, with the game's libraries and budgets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from types import FrameType
from typing import Any, ClassVar, Literal, Protocol

from lupa.lua54 import LuaRuntime

from . import wire

_MODULES = "wire thread repeatable environment globals snapshot shortcuts handwritten sdk dispatch"
_HAND_OVER_MARGIN_BYTES = 16 * 1024
_TOOL_MEMORY_BYTES = 256 * 1024 * 1024
_LOADER = b"\nlocal skatemod_modules = {}\nlocal require\n"
# The standard libraries and the game's own wrappers count against a mod's memory. An estimate.
_GAME_BASELINE_BYTES = 64 * 1024


@dataclass(frozen=True)
class LuaFailure:
    kind: Literal["lua", "budget", "host"]
    text: str
    lines: tuple[int, ...]
    """The lines of the entry file that were running, innermost first."""
    cause: BaseException | None = None
    """For `host`, what the host function raised."""


class SandboxHost(Protocol):
    """What a sandbox asks of the game. Strings from Lua arrive as bytes."""

    def queue(self, function: int, line: int | None, data: bytes) -> int | None: ...
    def query(self, function: int, line: int | None, data: bytes) -> bytes | None: ...
    def describe_function(self, number: int) -> bytes: ...
    def shortcut(self, function: int, data: bytes) -> bytes | None: ...
    def queue_quickly(self, sent: tuple[Any, ...]) -> bool | None: ...
    def query_quickly(self, sent: tuple[Any, ...]) -> object: ...
    def snapshot_field(self, serial: int, key: bytes, part: bytes | None) -> bytes | None: ...
    def watch_field(self, key: bytes) -> int | None: ...
    def snapshot_names(self, serial: int) -> bytes: ...
    def whole_snapshot(self, serial: int) -> bytes: ...
    def give_up(self, line: int | None, seconds: float, /) -> dict[str, Any]: ...
    def notes(self) -> dict[str, Callable[..., None]]: ...


def _refuse_attribute(owner: object, name: object, is_setting: bool) -> str:
    raise AttributeError(name)


def new_runtime() -> Any:
    runtime: Any = LuaRuntime  # its type stub lacks most of the options
    return runtime(
        encoding=None,
        register_eval=False,
        register_builtins=False,
        attribute_filter=_refuse_attribute,
        unpack_returned_tuples=True,
        max_memory=0,
    )


@cache
def _compiled(path: str) -> bytes:
    """Without line numbers, so that errors and coverage see only the mod's lines."""
    return _compiler()((files(__package__ or "") / f"{path}.lua").read_bytes())


@cache
def _compiler() -> Any:
    return new_runtime().eval("function(text) return string.dump(assert(load(text)), true) end")


class Sandbox:
    """A Lua state that runs one mod.

    After each call, `spent` is its instruction count and `wants_*` say what to call next.
    """

    active: ClassVar["Sandbox | None"] = None
    """The sandbox whose Lua is running, for the watchdog."""

    def __init__(self, host: SandboxHost, config: bytes, memory_bytes: int) -> None:
        self.host = host
        self.calls = 0
        self.spent = 0
        self.last_line: int | None = None
        self.stack_samples: list[tuple[int, ...]] = []
        """The lines that were running at even intervals of the last call, innermost first."""
        self.wants_fixed_update = self.wants_update = self.wants_ui_update = False
        self.bytecode: bytes | None = None
        """Our own compilation of the entry file, if `load` is to run that in its place."""
        self._payload = self._source = b""
        self._lines: set[int] = set()
        self._cause: BaseException | None = None
        self._failure: LuaFailure | None = None
        self._cap = 0
        lua = self._lua = new_runtime()
        self._used = lua.get_memory_used
        runtime = self._runtime = lua.table_from(
            {b"host": lua.table_from(self._exports()), b"config": config}
        )
        load = self._run_code = lua.eval("function(code, ...) return assert(load(code))(...) end")
        *_, (*entry_points, self._lines_met, self._held_snapshots) = (
            load(_compiled(f"runtime/{n}"), runtime) for n in _MODULES.split()
        )
        self._load, self._invoke, self._collect, self._defined_at, self._covered = entry_points
        self._collect()
        self._baseline = self._used() - _GAME_BASELINE_BYTES
        self._cap = self._baseline + memory_bytes
        self._restore_cap()

    def load(self, source: bytes, settings: object, snapshot: int) -> LuaFailure | None:
        """Run the entry file and take its callbacks."""
        self._source, self._payload = source, wire.encode(settings)
        if _LOADER in source:
            self._runtime[b"expect_loader"]()
        return self._run(self._load, snapshot)

    def invoke(
        self, callback: int, snapshot: int, changed: int, elapsed: float, dt: float, paused: bool
    ) -> LuaFailure | None:
        """Call a callback. `changed` has the bits that `watch_field` gave to fields now changed."""
        return self._run(self._invoke, callback, snapshot, changed, elapsed, dt, paused)

    def stage(self, payload: object) -> None:
        """Set the argument of the `on_event` or `on_settings` that is invoked next."""
        self._payload = wire.encode(payload)

    def live_bytes(self) -> int:
        """The memory that the mod holds. Collects garbage, so it is slow."""
        self._lift_cap()
        self._collect()
        self._restore_cap()
        return self.used_bytes()

    def used_bytes(self) -> int:
        """As `live_bytes`, but with the garbage, and quick."""
        return self._used() - self._baseline

    def defined_at(self, callback: int) -> int | None:
        """The line on which a callback's function begins."""
        self._lift_cap()
        line = self._defined_at(callback)
        self._restore_cap()
        return line

    def covered_lines(self) -> dict[int, int]:
        self._lift_cap()
        counts = dict(self._covered.items())
        self._restore_cap()
        return counts

    def lines_run(self) -> set[int]:
        """The keys of `covered_lines`, which are quicker to get."""
        self._lift_cap()
        new = range(len(self._lines) + 1, len(self._lines_met) + 1)
        self._lines.update(self._lines_met[index] for index in new)
        self._restore_cap()
        return self._lines

    def load_tool(
        self, name: str, functions: Mapping[str, Callable[..., object]], *more: object
    ) -> Any:
        """Run `inspection/NAME.lua`, which may call `functions`. Its memory is not the mod's."""
        before = self.live_bytes()
        self._lift_cap()
        python = {key.encode(): self._handing_over(value) for key, value in functions.items()}
        code = _compiled(f"inspection/{name}")
        tool = self._run_code(code, self._runtime, self._lua.table_from(python), *more)
        grown = self.live_bytes() - before
        self._baseline += grown
        self._cap += grown
        self._restore_cap()
        return tool

    @property
    def entry_point(self) -> Any:
        """A Lua function from which the mod's callbacks can be reached, for a tool."""
        return self._invoke

    def call_aside(self, function: Any, *arguments: object) -> Any:
        """Call a tool's function, between callbacks or from the debugger's hook."""
        active, last_line = Sandbox.active, self.last_line
        Sandbox.active = self
        self._cap += _TOOL_MEMORY_BYTES
        self._restore_cap()
        try:
            return function(*arguments)
        finally:
            Sandbox.active, self.last_line = active, last_line
            self._cap -= _TOOL_MEMORY_BYTES
            if self._used() + _HAND_OVER_MARGIN_BYTES > self._cap:
                self.live_bytes()
            self._restore_cap()

    def take_cause(self) -> BaseException | None:
        """What a host function has raised during `call_aside`."""
        cause, self._cause = self._cause, None
        return cause

    def held_snapshots(self) -> list[int]:
        """The numbers of the snapshots that Lua has not collected."""
        self._lift_cap()
        serials = list(self._held_snapshots.values())
        self._restore_cap()
        return serials

    @classmethod
    def is_lua_running(cls, frame: FrameType | None) -> bool:
        """Whether a thread with this innermost frame is in Lua, and not in a call to the host."""
        return frame is not None and frame.f_code in (cls._run.__code__, cls.call_aside.__code__)

    def _run(self, action: Any, *arguments: float) -> LuaFailure | None:
        self.calls += 1
        self.last_line = None
        self.stack_samples.clear()
        Sandbox.active = self
        try:
            ok, self.spent, self.wants_fixed_update, self.wants_update, self.wants_ui_update = (
                action(*arguments)
            )
        finally:
            Sandbox.active = None
        if ok:
            return None
        self.live_bytes()
        failure, self._failure, self._cause = self._failure, None, None
        return failure

    def _exports(self) -> dict[bytes, Callable[..., object]]:
        host = self.host
        exports: dict[str, Callable[..., object]] = {
            "queue": self._handing_over(host.queue),
            "query": self._handing_over(host.query),
            "describe_function": self._handing_over(host.describe_function),
            "shortcut": self._handing_over(host.shortcut),
            "queue_quickly": self._handing_over(host.queue_quickly, as_tuple=True),
            "query_quickly": self._handing_over(host.query_quickly, as_tuple=True),
            "snapshot_field": self._handing_over(host.snapshot_field),
            "watch_field": self._handing_over(host.watch_field),
            "snapshot_names": self._handing_over(host.snapshot_names),
            "whole_snapshot": self._handing_over(host.whole_snapshot),
            "layout": self._handing_over(wire.layout_reader),
            "payload": self._handing_over(lambda: self._payload),
            "source": self._handing_over(lambda: self._source),
            "bytecode": self._handing_over(lambda: self.bytecode),
            "lift_memory_cap": self._lift_cap,
            "restore_memory_cap": self._restore_cap,
            "note_line": self._note_line,
            "note_stack": lambda *lines: self.stack_samples.append(lines) if lines else None,
            "fail": self._fail,
            **host.notes(),
        }
        return {name.encode(): function for name, function in exports.items()}

    def _handing_over(
        self, function: Callable[..., object], as_tuple: bool = False
    ) -> Callable[..., object]:
        """Wrap a host function for Lua. An exception gives `false`, which fails the callback.

        Pushing a string into a full Lua state would abort the process, so room is made first.
        With `as_tuple` the function gets its arguments as one, which is the quicker call.
        """
        used = self._used

        def call(*arguments: object) -> object:
            try:
                data = function(arguments) if as_tuple else function(*arguments)
            except BaseException as cause:
                self._cause = cause
                return False
            if type(data) is bytes and used() + len(data) + _HAND_OVER_MARGIN_BYTES > self._cap:
                self._lift_cap()
                return data, True
            return data

        return call

    def _lift_cap(self) -> None:
        self._lua.set_max_memory(0)

    def _restore_cap(self) -> None:
        self._lua.set_max_memory(self._cap)

    def _note_line(self, line: int | None = None) -> None:
        self.last_line = line

    def _fail(self, kind: bytes, text: bytes | None = None, *lines: int) -> None:
        name: Any = kind.decode()
        self._failure = LuaFailure(name, (text or b"").decode(errors="replace"), lines, self._cause)
