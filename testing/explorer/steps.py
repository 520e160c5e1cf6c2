"""A run as a list of calls to the game, and that list as a Lua test."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...project.bundle.data import lua_string, lua_value
from ...sim.core.journal import Entry
from ...sim.run.job import Outcome


class Step(NamedTuple):
    method: str
    args: tuple[Any, ...] = ()
    peer: str | None = None
    """Who does it, if not the first player."""


class Script(NamedTuple):
    start: dict[str, Any]
    """The options of `Game.start`."""
    steps: tuple[Step, ...] = ()


@dataclass
class Memory:
    """What all runs so far have taught."""

    tries: Counter[Step] = field(default_factory=Counter)
    pair_tries: Counter[tuple[Step | None, Step]] = field(default_factory=Counter)
    hits: Counter[int] = field(default_factory=Counter)
    fruitful: list[Step] = field(default_factory=list)
    """Keys and clicks that have reached new lines."""
    actions: dict[Step, None] = field(default_factory=dict)
    """Every input and click that the mod has offered."""


@dataclass
class Trace:
    """One run."""

    script: Script
    """The steps that were really taken."""
    memory: Memory | None = None
    discoveries: list[int] = field(default_factory=list)
    """The number of steps after which a new line had run."""
    trials: int = 0
    """In a sweep, how many were begun."""
    error: Entry | None = None
    hung: bool = False
    ticks: int = 0
    approximated: list[str] = field(default_factory=list)
    outcome: Outcome | None = None


def _lua(value: Any) -> str:
    return lua_value(list(value) if isinstance(value, tuple) else value, depth=1)


def lua_calls(script: Script) -> Sequence[str]:
    calls = [f"game:start({_lua(script.start)})"] if script.start else []
    for step in script.steps:
        who = f"game:peer({_lua(step.peer)})" if step.peer else "game"
        calls.append(f"{who}:{step.method}({', '.join(map(_lua, step.args))})")
    return calls


def lua_test(script: Script, name: str, message: str) -> str:
    body = "".join(f"  {call}\n" for call in lua_calls(script) or ["assert(game:running())"])
    return (
        "-- Written by `skatemod explore`. It fails for as long as the mod stops with\n"
        f"-- {lua_string(message)}\n"
        f"it({lua_string(name)}, function(game)\n{body}end)\n"
    )
