"""The host's side of one Lua state's calls to `sdk`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ...base.hints import closest, propose
from ...game.builds import COMMANDS_PER_CALLBACK, MAX_TIMERS
from ...game.codes import Code
from ...game.codes.sim import (
    OPTION_IGNORED,
    QUERY_OUTSIDE_FIXED_UPDATE,
    UNKNOWN_KEY,
    UNKNOWN_SDK_NAME,
)
from ...game.errors import Refusal
from ...game.sdk.inputs import KEY_NAMES, suggest_key
from ...game.sdk.model import Immediate
from ...game.sdk.names import build_accepting, explain_unknown, needs
from ...game.sdk.values import ArgumentError
from ..core.commands import CallSite, Command, Handler
from ..core.host import Host
from ..core.input import ACTION_INPUTS
from ..core.system import SnapshotFields
from ..lua import wire
from .lua_config import describe_function, numbered_functions
from .shortcuts import SHORTCUTS, shortcut_for
from .snapshots import Snapshots

Binder = Callable[[list[Any]], tuple[str, dict[str, Any]]]


def _in_key_order(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _in_key_order(value[key]) for key in sorted(value, key=str)}
    return [_in_key_order(item) for item in value] if isinstance(value, list) else value


class Bridge:
    """Turns the calls of one Lua state into commands, queries and warnings."""

    def __init__(
        self,
        host: Host,
        mod: str,
        handlers: Mapping[str, Handler],
        give_up: Callable[[int | None, float], dict[str, Any]],
    ) -> None:
        self.host = host
        self.mod = mod
        self.give_up = give_up
        self._handlers = handlers
        self.callback = "load"
        self.fixed_update: tuple[int, SnapshotFields] = (-1, {})
        """The tick and the snapshot of the last `on_fixed_update`."""
        self.batch: list[Command] = []
        """The commands of the callback that is running."""
        self.missing_names: dict[str, int | None] = {}
        self.snapshots = Snapshots(host)
        self.snapshot_field = self.snapshots.field
        self.watch_field = self.snapshots.watch
        self.snapshot_names = self.snapshots.names
        self.whole_snapshot = self.snapshots.whole
        self._functions = numbered_functions(host.build)
        self._last_calls: dict[int, tuple[bytes, tuple[str, dict[str, Any]]]] = {}
        self._binders: dict[int, Binder] = {}
        self._token = 0

    def queue(self, function: int, line: int | None, data: bytes) -> int | None:
        """Add a command to the batch. Returns its token if it is a request."""
        kind, fields = self._bind(function, data)
        if len(self.batch) == COMMANDS_PER_CALLBACK:
            raise Refusal(
                f"{COMMANDS_PER_CALLBACK} commands per callback maximum",
                "spread the work over several ticks; sdk.log counts too",
            )
        token = None
        if kind == "request":
            token = self._token = self._token + 1
            fields = {**fields, "token": token}
        self.batch.append(
            Command(self.mod, self.callback, line, self.host.tick, kind=kind, fields=fields)
        )
        return token

    def query(self, function: int, line: int | None, data: bytes) -> bytes | None:
        try:
            bind = self.host.sdk.strict_binder(self._functions[function].name)
            kind, fields = bind(wire.decode(data))
            in_range = True
        except ArgumentError:
            (kind, fields), in_range = self._bind(function, data), False
        if self.callback != "on_fixed_update":
            effect = self._functions[function].effect
            if isinstance(effect, Immediate) and effect.fixed_only:
                return self._note_outside_fixed(function, line)
        site = self.mod, self.callback, line, self.host.tick
        command = Command(*site, kind=kind, fields=fields, in_range=in_range)
        answer = self._handlers[kind](command)
        return None if answer is None else wire.encode(answer)

    def describe_function(self, number: int) -> bytes:
        return describe_function(self.host.build, number)

    def shortcut(self, function: int, data: bytes) -> bytes | None:
        """The Lua half of a shortcut for calls like this one, which has just succeeded."""
        found = shortcut_for(self.host.sdk, self._functions[function], wire.decode(data))
        return found and found.lua

    def queue_quickly(self, sent: tuple[Any, ...]) -> bool | None:
        """As `queue`, for a shortcut's number, the line and the values. True declines the call."""
        shortcut, line, batch = SHORTCUTS[sent[0]], sent[1], self.batch
        fields = shortcut.bind(sent)
        if fields is None or len(batch) == COMMANDS_PER_CALLBACK:
            return True
        kind, tick, in_range = shortcut.kind, self.host.tick, shortcut.in_range
        batch.append(
            Command(
                self.mod, self.callback, line, tick, kind=kind, fields=fields, in_range=in_range
            )
        )
        return None

    def query_quickly(self, sent: tuple[Any, ...]) -> bytes | bool | None:
        """As `query`, in the form of `queue_quickly`."""
        shortcut, line = SHORTCUTS[sent[0]], sent[1]
        fields = shortcut.bind(sent)
        if fields is None or self.callback != "on_fixed_update":
            return True
        kind, tick = shortcut.kind, self.host.tick
        query = Command(
            self.mod, self.callback, line, tick, kind=kind, fields=fields, in_range=True
        )
        answer = self._handlers[kind](query)
        return None if answer is None else wire.encode(answer)

    def notes(self) -> dict[str, Callable[..., None]]:
        return {
            "note_key": self._note_key,
            "note_action": lambda action: self.host.input.watch(ACTION_INPUTS[action]),
            "note_missing": self._note_missing,
            "note_dropped": self._note_dropped,
            "note_outside_fixed": self._note_outside_fixed,
            "note_replaced": self._note_replaced,
            "note_timers": self._note_timers,
            "note_receipt_read": self._note_receipt_read,
            "note_finalizer": lambda: self.host.reporter.approximate("__gc finalizers never run"),
        }

    @contextmanager
    def without_effects(self, latest: SnapshotFields | None) -> Iterator[int]:
        """Let Lua call `sdk` with no trace in the run. Gives the serial of a snapshot to read.

        Between ticks, `latest` is the game's snapshot. Lua then sees what `on_fixed_update` would,
        since only there does the physics answer.
        """
        callback, (tick, fixed) = self.callback, self.fixed_update
        if latest is not None:
            self.callback, latest = "on_fixed_update", fixed if tick == self.host.tick else latest
        commands, token, polled = len(self.batch), self._token, dict(self.host.input.polled)
        self.host.reporter.muted = True
        try:
            with self.snapshots.looking(latest) as serial:
                yield serial
        finally:
            self.host.reporter.muted, self.callback = False, callback
            del self.batch[commands:]
            self._token, self.host.input.polled = token, polled

    def site(self, line: int | None) -> CallSite:
        return CallSite(self.mod, self.callback, line, self.host.tick)

    def warn_of_missing_names(self) -> None:
        for name, line in self.missing_names.items():
            message = f"sdk.{name} is nil on {self.host.build.name}"
            self._warn(UNKNOWN_SDK_NAME, f"{message}: {self.explain_missing(name)}", line)
        self.missing_names.clear()

    def explain_missing(self, name: str) -> str:
        if name.removeprefix("capabilities.") in self.host.options.capabilities:
            return "this run took it away"
        return explain_unknown(name, self.host.build)

    def _bind(self, function: int, data: bytes) -> tuple[str, dict[str, Any]]:
        last = self._last_calls.get(function)
        if last is not None and last[0] == data:
            return last[1]
        binder = self._binders.get(function)
        if binder is None:
            binder = self._binders[function] = self.host.sdk.binder(self._functions[function].name)
        arguments = wire.decode(data)
        try:
            bound = binder(arguments)
        except ArgumentError:
            # Lua's table order varies, and with it which of several faults is found first.
            bound = self._bind_or_explain(function, _in_key_order(arguments))
        self._last_calls[function] = (data, bound)
        return bound

    def _bind_or_explain(self, function: int, arguments: list[Any]) -> tuple[str, dict[str, Any]]:
        try:
            return self._binders[function](arguments)
        except ArgumentError as error:
            if newer := build_accepting(self._functions[function].name, arguments, self.host.build):
                error.help += f". Otherwise, this {needs(newer)}"
            raise

    def _warn(self, code: Code, message: str, line: int | None) -> None:
        self.host.reporter.warn(code, message, self.site(line))

    def _note_key(self, raw: bytes, line: int | None = None) -> None:
        name = raw.decode(errors="replace")
        if name in KEY_NAMES:
            self.host.input.watch(name)
        elif guess := suggest_key(name):
            message = f"no key is named {name!r}, so it is never down; {propose(guess)}"
            self._warn(UNKNOWN_KEY, message, line)

    def _note_missing(self, name: bytes, line: int | None = None) -> None:
        self.missing_names[name.decode(errors="replace")] = line

    def _note_dropped(self, number: int, place: int, raw: bytes, line: int | None = None) -> None:
        function, name = self._functions[number], raw.decode(errors="replace")
        parameter = function.params[place - 1]
        if parameter.name == "body":  # a whole rig part is meant to serve as a reference
            return
        known = parameter.copied_names or ()
        guess = closest(name, known)
        help_text = propose(guess, f"it reads {', '.join(known)}")
        self._warn(OPTION_IGNORED, f"sdk.{function.name} ignores {name!r}; {help_text}", line)

    def _note_outside_fixed(self, function: int, line: int | None = None) -> None:
        where = self.site(line).during
        self._warn(
            QUERY_OUTSIDE_FIXED_UPDATE,
            f"sdk.{self._functions[function].name} finds nothing {where}: the physics world "
            "answers only in on_fixed_update, so call it there",
            line,
        )

    def _note_replaced(self, name: bytes) -> None:
        self.host.reporter.approximate(
            f"the mod replaces the global `{name.decode()}`, which the game's own sdk code calls: "
            "we call it once for each use, with a sample argument"
        )

    def _note_timers(self, pending: int, line: int | None = None) -> None:
        self.host.reporter.usage(self.site(line), "timers", pending, MAX_TIMERS)

    def _note_receipt_read(self, key: bytes | None = None) -> None:
        for listener in self.host.reads.on_receipt:
            listener(self.mod, None if key is None else key.decode(errors="replace"))
