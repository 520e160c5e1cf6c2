"""The SDK description, in the form from which the sandbox builds a mod's `sdk` table."""

from functools import cache
from typing import Any

from ...game.builds import INSTRUCTIONS_PER_UNIT, MAX_TIMERS, Build
from ...game.sdk.catalog import sdk_for
from ...game.sdk.inputs import ACTIONS
from ...game.sdk.model import MOD_ID, Arg, Immediate, Queues, Reads, SdkFunction
from ...game.sdk.sandbox import KEPT_GLOBALS
from ...game.sdk.spec.scalars import Number, Text
from ..core.options import GameOptions
from ..lua import wire


@cache
def numbered_functions(build: Build) -> dict[int, SdkFunction]:
    """The SDK functions by the number with which Lua names them to the host."""
    return dict(enumerate(sdk_for(build).functions.values(), start=1))


@cache
def numbered_callbacks(build: Build) -> dict[str, int]:
    return {name: number for number, name in enumerate(sdk_for(build).callbacks, start=1)}


def _step(step: object, mod_id: str) -> object:
    if isinstance(step, Arg):
        return {"argument": step.index + 1, "as_string": step.as_string}
    return mod_id if step is MOD_ID else step


def _function(function: SdkFunction, mod_id: str) -> dict[str, Any]:
    effect = function.effect
    spec: dict[str, Any] = {"name": function.name, "arity": len(function.params)}
    spec["picks"] = {
        n: p.copied_names for n, p in enumerate(function.params, start=1) if p.copied_names
    }
    if isinstance(effect, Queues):
        return {**spec, "effect": "command", "returns_token": function.returns is not None}
    if isinstance(effect, Immediate):
        return {**spec, "effect": "query", "marked": not effect.fixed_only}
    if isinstance(effect, Reads):
        path = [_step(step, mod_id) for step in effect.path]
        spec.update(path=path, fallback=effect.fallback, fixed_only=path[0] == "physics")
        return {**spec, "effect": "reader"}
    return {**spec, "effect": "local"}


def lua_config(build: Build, options: GameOptions, mod_id: str, entry: str, stream: int) -> bytes:
    """The encoded description. `stream` picks the random sequence of this peer and reload."""
    constants = {**sdk_for(build).constants, "mod_id": mod_id}
    if build.api == 2:
        constants |= {f"capabilities.{k}": v or None for k, v in options.capabilities.items()}
    timer_key, timer_delay, _ = (p.spec for p in sdk_for(build).functions["time.after"].params)
    assert isinstance(timer_key, Text) and isinstance(timer_delay, Number)
    return wire.encode(
        {
            "api": build.api,
            "mod_id": mod_id,
            "chunk_name": f"@{mod_id}/{entry}",
            "functions": [_function(f, mod_id) for f in numbered_functions(build).values()],
            "callbacks": list(numbered_callbacks(build)),
            "constants": constants,
            "globals": sorted(KEPT_GLOBALS),
            "unit": INSTRUCTIONS_PER_UNIT,
            "units": build.instruction_units,
            "max_timers": MAX_TIMERS,
            "max_timer_key": timer_key.most,
            "max_delay": timer_delay.high,
            "first_action": min(ACTIONS),
            "last_action": max(ACTIONS),
            "seed": options.seed % 2**63,
            "stream": stream,
            "pairs_order": options.pairs_order % 2**63,
            "coverage": options.coverage,
        }
    )
