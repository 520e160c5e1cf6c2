"""Where mods spend their instructions."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ..games.game import SimGame
    from ..lua.sandbox import Sandbox
    from ..mods.mod_run import ModRun
    from ..mods.source_map import SourceFunction
    from ..run.session import Session


class WorstCallback(NamedTuple):
    """The one call of a callback that ran the most instructions."""

    instructions: int
    tick: int
    mod: str
    callback: str
    lines: Counter[tuple[str, int]]

    def to_json(self) -> dict[str, Any]:
        lines = [
            {"file": file, "line": line, "instructions": cost}
            for (file, line), cost in sorted(self.lines.items(), key=lambda i: (-i[1], i[0]))
            if cost > 0
        ]
        return {**self._asdict(), "lines": lines}


@dataclass
class Profile:
    """Sampled instructions by stack, outermost function first, and counts of calls."""

    stacks: Counter[tuple["SourceFunction", ...]] = field(default_factory=Counter)
    calls: Counter["SourceFunction"] = field(default_factory=Counter)
    worst: WorstCallback | None = None
    calls_estimated: bool = False
    """Whether there were too many calls to attribute each one."""

    def add(self, other: "Profile") -> None:
        self.stacks.update(other.stacks)
        self.calls.update(other.calls)
        self.calls_estimated |= other.calls_estimated
        if other.worst and (not self.worst or other.worst.instructions > self.worst.instructions):
            self.worst = other.worst

    def to_json(self) -> dict[str, Any]:
        own, total = Counter["SourceFunction"](), Counter["SourceFunction"]()
        for stack, cost in self.stacks.items():
            own[stack[-1]] += cost
            total.update(dict.fromkeys(stack, cost))
        functions = [
            {**each._asdict(), "calls": self.calls[each], "self": own[each], "total": total[each]}
            for each in sorted({*self.calls, *total}, key=lambda f: (-own[f], -total[f], f))
        ]
        worst = self.worst and self.worst.to_json()
        return {"functions": functions, "worst": worst, "calls_estimated": self.calls_estimated}


class _ModSamples:
    """What one mod's Lua states have sent, by lines of its entry file."""

    def __init__(self, run: "ModRun") -> None:
        self.package = run.package
        self.stacks = Counter[bytes]()
        self.calls = Counter[bytes]()


class Profiler:
    """A recording that profiles every mod of every player. It can watch several sessions."""

    def __init__(self) -> None:
        self._mods: dict[str, _ModSamples] = {}
        self._worst: WorstCallback | None = None
        self._calls_estimated = False

    def attach(self, session: "Session") -> None:
        session.for_each_game(self._watch)

    def trial_hook(self) -> None:
        """Trials do not run the mod."""

    def finish(self) -> Profile:
        from ..mods.source_map import SourceMap

        profile = Profile(worst=self._worst, calls_estimated=self._calls_estimated)
        for samples in self._mods.values():
            function = SourceMap(samples.package).function
            for key, cost in samples.stacks.items():
                profile.stacks[tuple(function(int(n)) for n in key.split()[:0:-1])] += cost
            for first_line, calls in samples.calls.items():
                profile.calls[function(int(first_line))] += calls
        profile.stacks = +profile.stacks  # A refund can outweigh what was sampled of a cheap call.
        return profile

    def _watch(self, game: "SimGame") -> None:
        for run in game.mods.values():
            run.on_start.append(partial(self._instrument, run))

    def _instrument(self, run: "ModRun", sandbox: "Sandbox") -> None:
        samples = self._mods.setdefault(run.id, _ModSamples(run))
        sandbox.load_tool("profiler", {"profiled": partial(self._note_callback, run, samples)})

    def _note_callback(
        self, run: "ModRun", samples: _ModSamples, stacks: bytes, calls: bytes, estimated: bool
    ) -> None:
        self._calls_estimated |= estimated
        rows = [(int(row[0]), row[2]) for row in (r.partition(b" ") for r in stacks.splitlines())]
        for cost, key in rows:
            samples.stacks[key] += cost
        numbers = calls.split()
        for first_line, count in zip(numbers[::2], numbers[1::2], strict=True):
            samples.calls[first_line] += int(count)
        total = sum(cost for cost, _ in rows)
        if total > (self._worst.instructions if self._worst else 0):
            lines = Counter[tuple[str, int]]()
            for cost, key in rows:
                lines[run.package.locate(int(key.split()[0]))] += cost
            self._worst = WorstCallback(total, run.host.tick, run.id, run.callback, lines)
