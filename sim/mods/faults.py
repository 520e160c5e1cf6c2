"""Why a mod stopped, in the author's terms."""

import dataclasses
import re
from dataclasses import dataclass

from ...base.hints import closest, propose
from ...base.units import MIB
from ...game.builds import INSTRUCTIONS_PER_UNIT
from ...game.errors import Refusal
from ...game.problems import FileRefusal
from ...game.sdk.sandbox import REMOVED_GLOBALS
from ...game.sdk.values import ArgumentError
from ..core.entries import ModError
from ..lua.sandbox import LuaFailure
from .bridge import Bridge

# Lua shortens a long chunk name from the left; "?" is the runtime, which has no line numbers.
_POSITION = re.compile(r"(?:\?:[-?\d]+|(?:\.\.\.[^\n:]*|[a-z0-9_.-]+/[^\n:]*):(\d+)): ")
_NIL_NAME = re.compile(r"a nil value \((global|field|method|local|upvalue) '([^']+)'\)")
_SHARED_GLOBAL = re.compile(r"(?:sdk[\w.]*|the game's timers): attempt to .*'([\w.]+)'\)")
OUT_OF_MEMORY = "not enough memory"
_DEEP_CALLS = 30
_UNKNOWN_CALLBACK = "Unknown callback or non-function: "


@dataclass(frozen=True)
class ModFault:
    """An error of a mod, with lines of the entry file."""

    message: str
    help: str = ""
    line: int | None = None
    callers: tuple[int, ...] = ()
    field: str | None = None
    place: tuple[str, int] | None = None
    """A file and line, when the fault is not in running Lua."""
    locals: dict[str, str] = dataclasses.field(default_factory=dict)


def load_fault(refusal: Refusal) -> ModFault:
    """The fault of a package or an entry file that the game would not load."""
    if not isinstance(refusal, FileRefusal):
        return ModFault(refusal.text, refusal.help)
    problem = refusal.problem
    return ModFault(problem.message, problem.help, place=(problem.span.file, problem.span.line))


def refusal_error(refusal: Refusal, mod: str, callback: str = "load") -> ModError:
    """The journal entry for a refusal outside any running mod."""
    fault = load_fault(refusal)
    return ModError(mod, callback, *(fault.place or (None, None)), fault.message, fault.help)


def explain_failure(failure: LuaFailure, bridge: Bridge, source: str) -> ModFault:
    """Add advice to a Lua failure. If a bug of ours caused it, raise that instead."""
    line, callers = next(iter(failure.lines), None), failure.lines[1:]
    build = bridge.host.build
    if failure.kind == "host":
        cause = failure.cause
        if isinstance(cause, ArgumentError):
            return ModFault(cause.message, cause.help, line, callers, cause.field or None)
        if isinstance(cause, Refusal):
            return ModFault(cause.text, cause.help, line, callers)
        raise cause or AssertionError("the host failed without a cause")
    if failure.kind == "budget":
        allowed = build.instruction_units * INSTRUCTIONS_PER_UNIT
        help_text = (
            f"a callback may run about {allowed:,} instructions; end the loop, or spread it out"
        )
        message, units = "Lua instruction budget exhausted", build.instruction_units
        if build.api == 2 and bridge.callback != "load":
            message += f" (used {units}/{units} budget units, ~{allowed} instructions)"
        return ModFault(message, help_text, line, callers)
    text = failure.text
    if text.endswith((OUT_OF_MEMORY, "stack overflow")) and len(callers) >= _DEEP_CALLS:
        help_text = "a function calls itself without end; give it a case that returns"
        return ModFault(_POSITION.sub("", text, count=1), help_text, line, callers)
    if text == OUT_OF_MEMORY:
        help_text = f"a mod may hold {build.memory_bytes // MIB} MiB; drop what it no longer needs"
        return ModFault(text, help_text, line, callers)
    if position := _POSITION.match(text):
        text = text[position.end() :]
        line = int(position[1]) if position[1] else line
    if text.startswith(_UNKNOWN_CALLBACK):
        return _unknown_callback(text, bridge, source)
    if not failure.lines and line is None and "must return a table" in text:
        last_line = source.rstrip().count("\n") + 1
        return ModFault(text, "end the file with `return { on_update = ... }`", last_line)
    return ModFault(text, _help_for(text, bridge, source, line), line, callers)


def _help_for(text: str, bridge: Bridge, source: str, line: int | None) -> str:
    if shared := _SHARED_GLOBAL.match(text):
        return (
            f"the game's sdk is Lua that shares this mod's globals, and the mod has replaced "
            f"`{shared[1]}`; "
            "declare yours with `local`, or rename it"
        )
    if "number has no integer representation" in text:
        return "round it with math.floor; a number setting is a float once a player edits it"
    if "to 'next' (table expected" in text:
        return "pairs and next need a table; write pairs(value or {}) if it may be nil"
    if "a userdata value" in text:
        return "this is the game's null marker, which on_load and on_unload get instead of a table"
    match = _NIL_NAME.search(text)
    if match is None:
        return ""
    scope, name = match.groups()
    for missing in reversed(bridge.missing_names):
        if missing.rpartition(".")[2] == name:
            del bridge.missing_names[missing]
            # A whole namespace may be absent, and then its member tells where it comes from.
            written = "".join(source.split("\n")[(line or 1) - 1 :][:1])
            fuller = re.search(rf"\bsdk\.({re.escape(missing)}\.\w+)", written)
            return bridge.explain_missing(fuller[1] if fuller and "." not in missing else missing)
    if scope != "global":
        return ""
    if name in REMOVED_GLOBALS:
        return f"the game's sandbox has no `{name}`: {REMOVED_GLOBALS[name]}"
    return "check the spelling; a local is visible only below its declaration"


def _unknown_callback(text: str, bridge: Bridge, source: str) -> ModFault:
    key, names = text.removeprefix(_UNKNOWN_CALLBACK), list(bridge.host.sdk.callbacks)
    if key in names:
        help_text = "its value has to be a function"
    elif guess := closest(key, names):
        help_text = propose(guess)
    else:
        help_text = f"the returned table may hold only {', '.join(names)}; keep the rest in locals"
    places = list(re.finditer(rf"\b{re.escape(key)}\s*=(?!=)|[.:]{re.escape(key)}\s*\(", source))
    line = source.count("\n", 0, places[-1].start()) + 1 if places else None
    return ModFault(text, help_text, line, field=key)
