"""Input staged at fixed ticks: what `sim`'s flags describe."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from ...base.errors import SkatemodError
from ...base.worker import job
from ...game.codes.sim import INPUT_AFTER_LAST_TICK
from ..core.input import check_input

if TYPE_CHECKING:
    from ..core.commands import Command
    from ..games.game import SimGame
    from ..systems.api2.presentation.menus import Menus
    from .session import Session

_PRESS = re.compile(r"([^=@]+)(?:=([^@]+))?@(\d{1,12})(?:-(\d{1,12}))?")
_AT_TICK = re.compile(r"(.+)@(\d{1,12})", re.DOTALL)
_ANSWER_TICKS = 3
_TICKS_PER_PROGRESS_REPORT = 1000


def _positive(tick: str | int, text: object) -> int:
    if int(tick) < 1:
        raise SkatemodError(f"{text!r} names tick {tick}", "ticks count from 1; loading is tick 0")
    return int(tick)


def split_tick(text: str) -> tuple[str, int | None]:
    """`WHAT@TICK` as its two parts. The tick is None if there is none."""
    match = _AT_TICK.fullmatch(text)
    return (match[1], _positive(match[2], text)) if match else (text, None)


def split_settings(changes: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Split `--set` into the values to save before loading, and the changes that name a tick."""
    saved: dict[str, str] = {}
    live: list[str] = []
    for change in changes:
        key, equals, value = change.partition("=")
        if not equals:
            raise SkatemodError(f"cannot read the setting {change!r}", "write --set KEY=VALUE")
        if split_tick(change)[1] is None:
            saved[key.strip()] = value
        else:
            live.append(change)
    return saved, live


@dataclass(frozen=True)
class _Press:
    name: str
    value: float
    first: int
    last: int


def _parse_press(text: str) -> _Press:
    match = _PRESS.fullmatch(text.strip())
    try:
        value = float(match[2] or 1) if match else None
    except ValueError:
        value = None
    if match is None or value is None:
        raise SkatemodError(
            f"cannot read the press {text!r}",
            "write KEY@TICK or KEY@FIRST-LAST, such as F10@5, KeyW@200-600 or PadLeftX=0.5@10-70",
        )
    check_input(match[1], value)
    first, last = _positive(match[3], text), int(match[4] or match[3])
    if last < first:
        raise SkatemodError(f"the press {text!r} ends before it starts", "write KEY@FIRST-LAST")
    return _Press(match[1], value, first, last)


def _parse_timed(text: str, form: str, needs: str = "") -> tuple[str, int]:
    what, tick = split_tick(text)
    if tick is None or needs not in what:
        raise SkatemodError(f"cannot read {text!r}", f"write {form}")
    return what, tick


class _Answers:
    """Compares the mods' commands just before and just after each staged input."""

    def __init__(self, game: "SimGame", input_ticks: Collection[int]) -> None:
        self._game = game
        self._input_ticks = input_ticks
        self._watched = {t + n for t in input_ticks for n in range(-_ANSWER_TICKS, _ANSWER_TICKS)}
        self._sent: defaultdict[int, list[object]] = defaultdict(list)

    def before(self, tick: int) -> None:
        if tick in self._watched and (tick == 1 or tick - 1 not in self._watched):
            self._game.before_command.append(self._note)
        elif tick not in self._watched and self._note in self._game.before_command:
            self._game.before_command.remove(self._note)

    def any(self) -> bool:
        """Whether a command followed an input that had not been sent just before it."""
        for tick in self._input_ticks:
            earlier = [c for t in range(tick - _ANSWER_TICKS, tick) for c in self._sent[t]]
            later = (c for t in range(tick, tick + _ANSWER_TICKS) for c in self._sent[t])
            if any(command not in earlier for command in later):
                return True
        return False

    def _note(self, command: "Command") -> None:
        self._sent[self._game.tick].append((command.kind, command.fields))


class Timeline:
    """Runs a session for a number of ticks. The input is the hosting player's."""

    def __init__(
        self,
        ticks: int,
        *,
        press: Sequence[str] = (),
        click: Sequence[str] = (),
        change_setting: Sequence[str] = (),
        change_map: Sequence[str] = (),
        reload: Sequence[int] = (),
    ) -> None:
        if ticks < 0:
            raise SkatemodError(f"cannot run {ticks} ticks", "use 0 or more; 60 make a second")
        self._ticks = ticks
        self._presses = [_parse_press(text) for text in press]
        self._clicks = [_parse_timed(text, "MENU/ITEM@TICK", "/") for text in click]
        self._settings = [_parse_timed(text, "KEY=VALUE@TICK", "=") for text in change_setting]
        self._maps = [_parse_timed(text, "MAP@TICK") for text in change_map]
        self._reloads = [_positive(tick, "reload") for tick in reload]

    def __call__(self, session: "Session") -> None:
        due = self._schedule(session)
        answers = _Answers(session.host, due)
        for tick in range(1, self._ticks + 1):
            answers.before(tick)
            if tick in due:
                session.host.staged += due[tick]
            session.step()
            if tick % _TICKS_PER_PROGRESS_REPORT == 0:
                job.tell(tick / self._ticks)
        session.host.input.ignored = bool(due) and not answers.any()
        starts = {press.first for press in self._presses} | set(self._reloads)
        starts |= {tick for _, tick in (*self._clicks, *self._settings, *self._maps)}
        if late := sorted(tick for tick in starts if tick > self._ticks):
            message = f"input staged for tick {late[0]} never came; raise --ticks to {late[-1]}"
            session.host.reporter.warn(INPUT_AFTER_LAST_TICK, message + " or more")

    def _schedule(self, session: "Session") -> dict[int, list[Callable[[], object]]]:
        host = session.host
        due: defaultdict[int, list[Callable[[], object]]] = defaultdict(list)
        held: defaultdict[str, dict[int, float]] = defaultdict(dict)
        for number, press in enumerate(self._presses):
            change = partial(_set_input, host, press.name, held[press.name], number)
            due[press.first].append(partial(change, press.value))
            due[press.last + 1].append(partial(change, None))
        for text, tick in self._settings:
            name, _, value = text.partition("=")
            due[tick].append(partial(host.set, name, value))
        for path, tick in self._clicks:
            due[tick].append(partial(_click, host, path))
        for spec, tick in self._maps:
            due[tick].append(partial(session.change_map, spec))
        for tick in self._reloads:
            due[tick].append(host.reload)
        return due


def _set_input(
    game: "SimGame", name: str, held: dict[int, float], number: int, value: float | None
) -> None:
    """Begin press `number`, or with None end it. Of overlapping ones, the last one given wins."""
    if value is None:
        del held[number]
    else:
        held[number] = value
    if held:
        game.input.hold(name, held[max(held)])
    else:
        game.input.release(name)


def menus_of(game: "SimGame") -> "Menus":
    from ..systems.api2.presentation.menus import Menus

    if game.build.api == 1:
        raise SkatemodError("API 1 mods have no menus to click", "press a key instead")
    return game.system(Menus)


def _click(game: "SimGame", path: str) -> None:
    *mod, menu, item = path.rsplit("/", 2)
    try:
        menus_of(game).click(next(iter(mod), None), menu, item)
    except SkatemodError:
        # A mod that has stopped has lost its menus, and its error is what the author needs to see.
        if not game.journal.errors:
            raise
