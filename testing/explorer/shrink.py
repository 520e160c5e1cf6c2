"""Cutting a failing run down to the few steps that matter."""

from collections.abc import Callable, Iterator

from .steps import GameCall, Playthrough

Attempt = Callable[[Playthrough], Playthrough | None]
"""The steps taken up to the same failure, or None if it did not come."""


def _size(playthrough: Playthrough) -> tuple[int, int]:
    options = len(playthrough.start) + len(playthrough.start.get("settings", ()))
    ticks = sum(step.args[0] for step in playthrough.steps if step.method == "run")
    return len(playthrough.steps) + options, ticks + sum(
        int(step.peer or 0) for step in playthrough.steps
    )


def _fewer_options(playthrough: Playthrough) -> Iterator[Playthrough]:
    start = playthrough.start
    for option in start:
        yield playthrough._replace(start={k: v for k, v in start.items() if k != option})
    settings = start.get("settings", {})
    for key in settings if len(settings) > 1 else ():
        fewer = {k: v for k, v in settings.items() if k != key}
        yield playthrough._replace(start={**start, "settings": fewer})


def _earlier_peers(steps: tuple[GameCall, ...]) -> Iterator[tuple[GameCall, ...]]:
    """The steps with a peer's number lowered, which then needs fewer joins."""
    for peer in sorted({int(step.peer) for step in steps if step.peer}):
        for earlier in map(str, range(1, peer)):
            yield tuple(s._replace(peer=earlier) if s.peer == str(peer) else s for s in steps)


def _simpler(steps: tuple[GameCall, ...]) -> Iterator[tuple[GameCall, ...]]:
    yield from _earlier_peers(steps)
    for at, step in enumerate(steps):
        before, after = steps[:at], steps[at + 1 :]
        if step.peer:
            yield (*before, step._replace(peer=None), *after)
        if step.method == "hold" and after:
            yield (*before, step._replace(method="press", args=step.args[:1]), *after[1:])
        if step.method == "run" and after and after[0].method == "run":
            yield (*before, GameCall("run", (step.args[0] + after[0].args[0],)), *after[1:])
        if step.method != "run":  # it may matter only for the tick that it takes
            yield (*before, GameCall("run", (1,)), *after)


def _shrink_waits(playthrough: Playthrough, attempt: Attempt) -> Playthrough:
    at = 0
    while at < len(playthrough.steps):
        too_few = 0
        while at < len(playthrough.steps) and (step := playthrough.steps[at]).method == "run":
            if step.args[0] - too_few <= 1:
                break
            ticks = 1 if too_few == 0 else (too_few + step.args[0]) // 2
            steps = (
                *playthrough.steps[:at],
                GameCall("run", (ticks,)),
                *playthrough.steps[at + 1 :],
            )
            if shorter := attempt(playthrough._replace(steps=steps)):
                playthrough = shorter
            else:
                too_few = ticks
        at += 1
    return playthrough


def _drop_steps(playthrough: Playthrough, attempt: Attempt) -> Playthrough:
    length = len(playthrough.steps)
    while length:
        at = 0
        while at < len(playthrough.steps):
            steps = playthrough.steps[:at] + playthrough.steps[at + length :]
            if shorter := attempt(playthrough._replace(steps=steps)):
                playthrough = shorter
            else:
                at += length if length > 2 else 1
        length //= 2
    return playthrough


def _simplify(playthrough: Playthrough, attempt: Attempt) -> Playthrough:
    while True:
        changed = (playthrough._replace(steps=steps) for steps in _simpler(playthrough.steps))
        simpler = next(filter(None, map(attempt, (*_fewer_options(playthrough), *changed))), None)
        if simpler is None:
            return playthrough
        playthrough = simpler


def shrink(playthrough: Playthrough, attempt: Attempt, attempts: int) -> Playthrough:
    """Shorten a failing run until no step or option can be left out, or `attempts` are used up."""
    tried: set[str] = set()

    def limited(candidate: Playthrough) -> Playthrough | None:
        if len(tried) >= attempts or repr(candidate) in tried:
            return None
        tried.add(repr(candidate))
        return attempt(candidate)

    while True:
        size = _size(playthrough)
        for reduce in (_drop_steps, _simplify, _shrink_waits):
            playthrough = reduce(playthrough, limited)
        if _size(playthrough) >= size:
            return playthrough
