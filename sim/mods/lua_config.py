"""The SDK description, in the form from which the sandbox builds a mod's `sdk` table."""

from functools import cache
from typing import Any

from ...game.builds import INSTRUCTIONS_PER_UNIT, MAX_TIMERS, Build
from ...game.sdk.catalog import Sdk, sdk_for
from ...game.sdk.inputs import ACTIONS
from ...game.sdk.model import MOD_ID, Arg, Immediate, Queues, Reads, SdkFunction
from ...game.sdk.sandbox import KEPT_GLOBALS
from ...game.sdk.spec.scalars import Number, Text
from ...game.sdk.spec.tables import Table
from ...game.sdk.wrapper_facts import (
    OMITTED_TABLE_COST,
    OMITTED_VALUE_COST,
    TIMER_GLOBALS,
    option_savings,
    wrapper_of,
)
from ..core.options import GameOptions
from ..lua import wire


@cache
def numbered_functions(build: Build) -> dict[int, SdkFunction]:
    """The SDK functions by the number with which Lua names them to the host."""
    return dict(enumerate(sdk_for(build).functions.values(), start=1))


@cache
def numbered_callbacks(build: Build) -> dict[str, int]:
    return {name: number for number, name in enumerate(sdk_for(build).callbacks, start=1)}


def _step(step: object) -> object:
    if isinstance(step, Arg):
        return {"argument": step.index + 1, "as_string": step.as_string}
    return {} if step is MOD_ID else step


def _called_cost(sdk: Sdk, name: str) -> int:
    """The cost of the wrapper `name` with those that it calls, or 0 for no name."""
    if not name:
        return 0
    wrapper = wrapper_of(sdk.functions[name], sdk.build.api)
    return wrapper.cost + _called_cost(sdk, wrapper.calls)


def _function(function: SdkFunction, sdk: Sdk) -> dict[str, Any]:
    effect, wrapper = function.effect, wrapper_of(function, sdk.build.api)
    spec: dict[str, Any] = {
        "name": function.name,
        "arity": len(function.params),
        "cost": wrapper.cost,
        "uses": wrapper.uses,
        "calls": wrapper.calls or None,
        "extra": wrapper.extra,
        "returns": function.returns is not None and not isinstance(effect, Queues),
    }
    for position, param in enumerate(function.params, start=1):
        if param.copied_names and isinstance(table := param.written_as or param.spec, Table):
            spec.update(picked=position, savings=option_savings(table))
    if isinstance(effect, Queues):
        spec.update(effect="command", returns_token=function.returns is not None)
        spec.update(called_cost=_called_cost(sdk, wrapper.calls))
    elif isinstance(effect, Immediate):
        spec.update(effect="query", marked=not effect.fixed_only)
        if function.params[-1].optional:
            spec["default_cost"] = OMITTED_TABLE_COST if "picked" in spec else OMITTED_VALUE_COST
    elif isinstance(effect, Reads):
        spec.update(effect="reader", path=list(map(_step, effect.path)), fallback=effect.fallback)
    else:
        spec["effect"] = "local"
    return spec


@cache
def describe_function(build: Build, number: int) -> bytes:
    """What Lua needs to build one function, at its first call."""
    return wire.encode(_function(numbered_functions(build)[number], sdk_for(build)))


def chunk_name(mod_id: str, entry: str) -> str:
    """The name under which the game compiles an entry file."""
    return f"@{mod_id}/{entry}"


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
            "chunk_name": chunk_name(mod_id, entry),
            "functions": list(sdk_for(build).functions),
            "callbacks": list(numbered_callbacks(build)),
            "constants": constants,
            "globals": sorted(KEPT_GLOBALS),
            "unit": INSTRUCTIONS_PER_UNIT,
            "units": build.instruction_units,
            "timer_globals": TIMER_GLOBALS[build.api],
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
