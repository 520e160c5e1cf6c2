"""What the keys and the actions ask of the skater."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from .....game.sdk.inputs import ACTIONS

FORWARD_KEYS = ("KeyW", "ArrowUp")
BACK_KEYS = ("KeyS", "ArrowDown")
LEFT_KEYS = ("KeyA", "ArrowLeft")
RIGHT_KEYS = ("KeyD", "ArrowRight")
JUMP_KEY = "Space"
SPRINT_KEY = "ShiftLeft"

_INDEX = {name: action - min(ACTIONS) for action, name in ACTIONS.items()}
_PRESSED = 0.5


class SkaterControls(NamedTuple):
    forward: float = 0.0
    turn: float = 0.0
    """Positive is left."""
    brake: bool = False
    sprint: bool = False
    jump: bool = False
    swap: bool = False
    """Get on or off the board."""


IDLE = SkaterControls()


def read_controls(
    keys: Container[str], actions: Sequence[float], *, on_board: bool
) -> SkaterControls:
    def axis(positive: tuple[str, ...], negative: tuple[str, ...], analogue: float) -> float:
        digital = any(key in keys for key in positive) - any(key in keys for key in negative)
        return max(-1.0, min(1.0, digital + analogue))

    def pressed(name: str) -> bool:
        return actions[_INDEX[name]] > _PRESSED

    forward = axis(FORWARD_KEYS, BACK_KEYS, actions[_INDEX["LeftStickY"]])
    if on_board and (pressed("A") or pressed("X")):
        forward = 1.0
    return SkaterControls(
        forward=forward,
        turn=axis(LEFT_KEYS, RIGHT_KEYS, -actions[_INDEX["LeftStickX"]]),
        brake=on_board and (pressed("B") or forward < 0),
        sprint=not on_board and (SPRINT_KEY in keys or pressed("A")),
        jump=JUMP_KEY in keys or pressed("RightStickY" if on_board else "X"),
        swap=pressed("Y"),
    )
