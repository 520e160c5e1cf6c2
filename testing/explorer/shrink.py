"""Cutting a failing run down to the few steps that matter."""

from collections.abc import Callable, Iterator

from .steps import Script, Step

Attempt = Callable[[Script], Script | None]
"""The steps taken up to the same failure, or None if it did not come."""


def _size(script: Script) -> tuple[int, int]:
    options = len(script.start) + len(script.start.get("settings", ()))
    ticks = sum(step.args[0] for step in script.steps if step.method == "run")
    return len(script.steps) + options, ticks + sum(int(step.peer or 0) for step in script.steps)


def _fewer_options(script: Script) -> Iterator[Script]:
    start = script.start
    for option in start:
        yield script._replace(start={k: v for k, v in start.items() if k != option})
    settings = start.get("settings", {})
    for key in settings if len(settings) > 1 else ():
        fewer = {k: v for k, v in settings.items() if k != key}
        yield script._replace(start={**start, "settings": fewer})


def _earlier_peers(steps: tuple[Step, ...]) -> Iterator[tuple[Step, ...]]:
    """Peers are numbered as they join, so a lower number needs fewer joins."""
    for peer in sorted({int(step.peer) for step in steps if step.peer}):
        for earlier in map(str, range(1, peer)):
            yield tuple(s._replace(peer=earlier) if s.peer == str(peer) else s for s in steps)


def _simpler(steps: tuple[Step, ...]) -> Iterator[tuple[Step, ...]]:
    yield from _earlier_peers(steps)
    for at, step in enumerate(steps):
        before, after = steps[:at], steps[at + 1 :]
        if step.peer:
            yield (*before, step._replace(peer=None), *after)
        if step.method == "hold" and after:
            yield (*before, step._replace(method="press", args=step.args[:1]), *after[1:])
        if step.method == "run" and after and after[0].method == "run":
            yield (*before, Step("run", (step.args[0] + after[0].args[0],)), *after[1:])
        if step.method != "run":  # it may matter only for the tick that it takes
            yield (*before, Step("run", (1,)), *after)


def _shrink_waits(script: Script, attempt: Attempt) -> Script:
    at = 0
    while at < len(script.steps):
        too_few = 0
        while at < len(script.steps) and (step := script.steps[at]).method == "run":
            if step.args[0] - too_few <= 1:
                break
            ticks = 1 if too_few == 0 else (too_few + step.args[0]) // 2
            steps = (*script.steps[:at], Step("run", (ticks,)), *script.steps[at + 1 :])
            if shorter := attempt(script._replace(steps=steps)):
                script = shorter
            else:
                too_few = ticks
        at += 1
    return script


def _drop_steps(script: Script, attempt: Attempt) -> Script:
    length = len(script.steps)
    while length:
        at = 0
        while at < len(script.steps):
            steps = script.steps[:at] + script.steps[at + length :]
            if shorter := attempt(script._replace(steps=steps)):
                script = shorter
            else:
                at += length if length > 2 else 1
        length //= 2
    return script


def _simplify(script: Script, attempt: Attempt) -> Script:
    while True:
        changed = (script._replace(steps=steps) for steps in _simpler(script.steps))
        simpler = next(filter(None, map(attempt, (*_fewer_options(script), *changed))), None)
        if simpler is None:
            return script
        script = simpler


def shrink(script: Script, attempt: Attempt, attempts: int) -> Script:
    """Unless the attempts run out, no step or option of the result can be left out."""
    tried: set[str] = set()

    def limited(candidate: Script) -> Script | None:
        if len(tried) >= attempts or repr(candidate) in tried:
            return None
        tried.add(repr(candidate))
        return attempt(candidate)

    while True:
        size = _size(script)
        for reduce in (_drop_steps, _simplify, _shrink_waits):
            script = reduce(script, limited)
        if _size(script) >= size:
            return script
