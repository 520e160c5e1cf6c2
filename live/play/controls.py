"""Turning the pages' key and pad changes into the steps of each tick."""

from collections import deque
from collections.abc import Iterable, Mapping

from ...game.sdk.inputs import KEY_NAMES
from ...sim.core.input import ANALOGUE_INPUTS, PAD_INPUTS
from ...testing.explorer.steps import GameCall

_MAX_WAITING_CHANGES = 4


class PlayerControls:
    """One player's inputs. A tap that is shorter than a tick is still down for one."""

    def __init__(self, peer: str | None) -> None:
        self._peer = peer
        self._wanted: dict[str, float] = {}
        self._held: dict[str, float] = {}
        self._waiting: dict[str, deque[float]] = {}

    def change(self, changes: Mapping[str, float], *, keep_taps: bool) -> None:
        """Inputs that the game does not know are ignored, as the game would."""
        for name, level in changes.items():
            if name in ANALOGUE_INPUTS:
                self._wanted[name] = round(max(level, ANALOGUE_INPUTS[name]), 2)
            elif name in KEY_NAMES or name in PAD_INPUTS:
                down = float(level > 0)
                if keep_taps and down != self._wanted.get(name, 0):
                    self._waiting.setdefault(name, deque(maxlen=_MAX_WAITING_CHANGES)).append(down)
                self._wanted[name] = down

    def release_all(self) -> None:
        self._wanted.clear()
        self._waiting.clear()

    def resume_after(self, steps: Iterable[GameCall]) -> None:
        """Take it that the game holds what `steps` left held."""
        self._held.clear()
        for step in steps:
            if step.peer == self._peer and step.method == "hold":
                self._held[step.args[0]] = (*step.args, 1.0)[1]
            elif step.peer == self._peer and step.method == "release":
                del self._held[step.args[0]]

    def next_steps(self) -> list[GameCall]:
        steps = []
        for name in {**self._held, **self._wanted}:
            waiting = self._waiting.get(name)
            level = waiting.popleft() if waiting else self._wanted.get(name, 0)
            if level == self._held.get(name, 0):
                continue
            if level:
                self._held[name] = level
                steps.append(GameCall("hold", (name,) if level == 1 else (name, level), self._peer))
            else:
                del self._held[name]
                steps.append(GameCall("release", (name,), self._peer))
        return steps
