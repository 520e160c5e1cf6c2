"""A run as a list of calls to the game, and that list as a Lua test."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...project.bundle.data import lua_string, lua_value
from ...sim.core.journal import Entry
from ...sim.run.job import Outcome


class GameCall(NamedTuple):
    """One call of a method of the game."""

    method: str
    args: tuple[Any, ...] = ()
    peer: str | None = None
    """Who does it, if not the first player."""
    mod: str | None = None
    """Whom it concerns, if not the mod under test."""


class Playthrough(NamedTuple):
    """A run's options and steps."""

    start: dict[str, Any]
    """The options of `Game.start`."""
    steps: tuple[GameCall, ...] = ()


@dataclass
class Memory:
    """What the runs so far have tried and reached."""

    tries: Counter[GameCall] = field(default_factory=Counter)
    pair_tries: Counter[tuple[GameCall | None, GameCall]] = field(default_factory=Counter)
    hits: Counter[int] = field(default_factory=Counter)
    productive: list[GameCall] = field(default_factory=list)
    """Keys and clicks that have reached new lines."""
    actions: dict[GameCall, None] = field(default_factory=dict)
    """Every input and click that the mod has offered."""

    def copy(self) -> "Memory":
        return Memory(*(part.copy() for part in vars(self).values()))

    def since(self, earlier: "Memory") -> "Memory":
        """What has been added to a copy of `earlier`."""
        return Memory(
            self.tries - earlier.tries,
            self.pair_tries - earlier.pair_tries,
            self.hits - earlier.hits,
            self.productive[len(earlier.productive) :],
            self.actions,
        )

    def add(self, news: "Memory") -> None:
        self.tries += news.tries
        self.pair_tries += news.pair_tries
        self.hits += news.hits
        self.productive += news.productive
        self.actions |= news.actions


@dataclass
class RunLog:
    """What happened in one run."""

    playthrough: Playthrough
    """The steps that were really taken."""
    learned: Memory = field(default_factory=Memory)
    discoveries: dict[int, set[int]] = field(default_factory=dict)
    """The new lines that ran, by how many steps had been taken."""
    trials: int = 0
    """In a sweep, how many trials were begun."""
    error: Entry | None = None
    hung: bool = False
    ticks: int = 0
    instructions: int = 0
    approximated: list[str] = field(default_factory=list)
    outcome: Outcome | None = None


def _lua(value: Any) -> str:
    return lua_value(list(value) if isinstance(value, tuple) else value, depth=1)


def lua_calls(playthrough: Playthrough) -> Sequence[str]:
    calls = [f"game:start({_lua(playthrough.start)})"] if playthrough.start else []
    for step in playthrough.steps:
        who = f"game:peer({_lua(step.peer)})" if step.peer else "game"
        who += f":mod({_lua(step.mod)})" if step.mod else ""
        calls.append(f"{who}:{step.method}({', '.join(map(_lua, step.args))})")
    return calls


def lua_test(playthrough: Playthrough, name: str, message: str, command: str = "explore") -> str:
    body = "".join(f"  {call}\n" for call in lua_calls(playthrough) or ["assert(game:running())"])
    return (
        f"-- Written by `skatemod {command}`. It fails for as long as the mod stops with\n"
        f"-- {lua_string(message)}\n"
        f"it({lua_string(name)}, function(game)\n{body}end)\n"
    )
