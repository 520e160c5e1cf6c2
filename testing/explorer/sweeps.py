"""The methodical half of the search: every input and click, in each of many situations.

Line coverage cannot lead to a fault whose first step runs no line of its own, as when a mod only
remembers the last key. Trying every pair does.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from ...project.mod import Mod
from .actions import setting_steps
from .lines import LINES, TO_THE_TEST_WORLD
from .steps import GameCall, Playthrough

Trial = tuple[GameCall, ...]

_TICK, _SETTLE = GameCall("run", (1,)), GameCall("run", (3,))
_LONG_HOLD, _AFTERMATH, _ROUND = (GameCall("run", (ticks,)) for ticks in (120, 660, 1200))
_NEW_MAP, _RELOAD = GameCall("change_map", ("raised",)), GameCall("reload")
_BAIL, _LAND, _RECOVER = GameCall("bail"), GameCall("land", ("Kickflip",)), GameCall("recover")
_JOIN, _LEAVE = GameCall("join", ("2",)), GameCall("leave", (), "2")
_HOST = GameCall("become_host", (), "2")
_SITUATIONS: tuple[Trial, ...] = (
    (_NEW_MAP,),
    (_RELOAD,),
    (GameCall("pause", (True,)),),
    (_BAIL,),
    (_LAND,),
    (GameCall("join"),),
    (_JOIN, _SETTLE, _LEAVE),
    (_JOIN, _SETTLE, _HOST, _SETTLE, _LEAVE),
)
_SKATING: tuple[Trial, ...] = (
    (_LAND, _LAND, _BAIL, _SETTLE, _RECOVER, _SETTLE, _LAND, _BAIL, _SETTLE),
    (GameCall("announce", ("Heelflip",)), _SETTLE, _BAIL, _SETTLE),
    (GameCall("grind", ("50-50",)), _SETTLE, _BAIL, _SETTLE),
    (_LAND, _NEW_MAP, _SETTLE, _LAND, _BAIL, _NEW_MAP, _SETTLE),
)
_OTHER_GAMES = (*({"pairs_order": order} for order in range(1, 7)), {"fps": 30}, {"fps": 144})
_REPEATS = 66
"""Enough to pass the game's limits on what one mod may hold, most of which are 64 or less."""
_MIXES = 20
_MAX_COMBINATION_LENGTH = 3
_MAX_OPENING_TICKS = 500


class Sweep(NamedTuple):
    """One game: `opening`, then one trial after another."""

    opening: Playthrough
    trials: Sequence[Trial]

    @property
    def ticks(self) -> int:
        """About how long it runs."""
        steps = chain(self.opening.steps, *self.trials)
        return sum(step.args[0] for step in steps if step.method == "run")


def _tap(action: GameCall) -> Trial:
    if action.method == "hold":  # a stick
        return action, _TICK, GameCall("release", action.args[:1]), _TICK
    return action, _TICK


def _taps(actions: Iterable[GameCall]) -> Trial:
    return tuple(step for action in actions for step in _tap(action))


def _with_guest(trial: Trial, peer: str) -> Trial:
    """The trial while `peer` is connected. Each needs a new id, as a game never reuses one."""
    return GameCall("join", (peer,)), _SETTLE, *trial, GameCall("leave", (), peer), _SETTLE


def _after(*steps: GameCall) -> Playthrough:
    return Playthrough({}, (_SETTLE, *steps))


def _starting_with(settings: Iterable[GameCall]) -> Playthrough:
    values = dict(step.args for step in settings)
    return Playthrough({"settings": values} if values else {}, (_SETTLE,))


def _extremes(values: list[GameCall]) -> list[GameCall]:
    return [min(values), max(values)] if isinstance(values[0].args[1], float) else values


class Sweeps:
    """Hands out the trials that are still to be played, the most promising first."""

    def __init__(self, mod: Mod, random: Random) -> None:
        settings = setting_steps(mod).values()
        self._values = [step for steps in settings for step in steps]
        self._first_values = [steps[0] for steps in settings]
        extremes = [_extremes(steps) for steps in settings]
        self._lowest = [steps[0] for steps in extremes if isinstance(steps[0].args[1], float)]
        self._mixes = [
            [random.choice(steps) for steps in pools]
            for pools in (extremes, settings) * (_MIXES if len(settings) > 1 else 0)
        ]
        self._combinations: dict[Trial, None] = {}
        self._effective: dict[GameCall, None] = {}
        self._discoveries: list[Playthrough] = []
        self._fatal: set[GameCall] = set()
        self._played: dict[str, set[Trial]] = {}
        self._known: object = None
        self._queue: Iterator[Sweep] = iter(())

    def next(self, actions: Iterable[GameCall]) -> Sweep | None:
        known = (list(actions), len(self._combinations), len(self._discoveries), len(self._fatal))
        if known != self._known:  # earlier sweeps have new trials
            self._known, self._queue = known, self._unplayed(known[0])
        if sweep := next(self._queue, None):
            self._played.setdefault(repr(sweep.opening), set()).update(sweep.trials)
        return sweep

    def trials_left(self, actions: Iterable[GameCall]) -> int:
        return sum(len(sweep.trials) for sweep in self._unplayed(actions))

    def note_played(self, sweep: Sweep, trials: int) -> None:
        """Queue the trials after the first `trials` again, unless the game stopped before any."""
        if 0 < trials < len(sweep.trials):
            self._played[repr(sweep.opening)] -= {*sweep.trials} - {*sweep.trials[:trials]}
            self._queue = chain([sweep._replace(trials=sweep.trials[trials:])], self._queue)

    def note_discovery(self, playthrough: Playthrough) -> None:
        """Keep steps that reached a new line, as an opening and as the start of a sequence."""
        steps = playthrough.steps
        if sum(s.args[0] if s.method == "run" else 1 for s in steps) <= _MAX_OPENING_TICKS:
            self._discoveries.append(playthrough)
        actions = [s._replace(peer=None) for s in steps if s.method in ("press", "click")]
        if len(steps) > 1 and steps[-2].method in ("press", "click"):
            self._effective[actions[-1]] = None
            self._combinations[_taps(actions[-_MAX_COMBINATION_LENGTH:])] = None

    def note_fault(self, cause: Playthrough) -> None:
        """Leave out an action that stops the mod by itself, as it would cut every sweep short."""
        steps = [step for step in cause.steps if step.method != "run"]
        if len(steps) == 1 and not cause.start:
            self._fatal.update(steps)

    def _unplayed(self, actions: Iterable[GameCall]) -> Iterator[Sweep]:
        for opening, trials in self._all([a for a in actions if a not in self._fatal]):
            played = self._played.get(repr(opening), ())
            if left := [trial for trial in trials if trial not in played]:
                yield Sweep(opening, left)

    def _all(self, actions: list[GameCall]) -> Iterator[tuple[Playthrough, Iterable[Trial]]]:
        """Every opening with its trials."""
        singles = [_tap(action) for action in actions]
        or_idle = singles or [(_SETTLE,)]

        def each_after(*lead: GameCall) -> Iterator[Trial]:
            return ((*lead, *single) for single in singles)

        live_settings = [(value, _TICK) for value in self._values]
        changes = [change for change in (_NEW_MAP, _RELOAD) if change not in self._fatal]
        yield _after(), singles
        for situation in _SITUATIONS:
            yield _after(*situation), or_idle
        yield _after(), live_settings
        for value in self._first_values:
            yield _after(value), or_idle
        for change in changes:
            yield _after(), each_after(change)
            yield _after(), ((*single, change, _SETTLE) for single in singles)
            yield _after(), [(change, _AFTERMATH)]
        for options in _OTHER_GAMES:
            yield Playthrough(options, (_SETTLE,)), or_idle
        yield _after(*TO_THE_TEST_WORLD), LINES
        for trial in _SKATING:
            yield _after(), [trial]
        for single in singles:
            yield _after(), each_after(*single)
        for action in actions:
            if action.method in ("press", "hold"):
                others = (_tap(other) for other in actions if other.args[:1] != action.args[:1])
                yield _after(action._replace(method="hold"), _LONG_HOLD), others
        for combination in list(self._combinations):
            yield _after(), each_after(*combination)
        for value in self._values:
            yield _after(value), or_idle
        for value in self._values:
            yield _starting_with([value]), or_idle
        for single in singles:
            yield _after(), [single * _REPEATS]
        yield _after(), ((*single, _BAIL, _SETTLE, _RECOVER, _SETTLE) for single in singles)
        yield _after(), (_with_guest(single, str(peer)) for peer, single in enumerate(singles, 2))
        yield _after(), ((*single, _LAND, _SETTLE) for single in singles)
        for action in list(self._effective):  # the lowest settings make the shortest timers
            yield _starting_with(self._lowest), [(action, _ROUND)]
        for mix in self._mixes:
            yield _starting_with(mix), or_idle
        for playthrough in list(self._discoveries):
            yield playthrough, [*live_settings, (_NEW_MAP, _SETTLE), *singles]
        for single in singles:  # a toggle is now on where it was off
            yield _after(*single), each_after(*single)
        for change in changes:
            for single in singles:
                yield _after(), each_after(*single, change)
