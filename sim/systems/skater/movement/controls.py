"""What the keys and the actions ask of the skater."""

import math
from collections.abc import Container, Sequence
from typing import NamedTuple

from .....game.sdk.inputs import ACTIONS

FORWARD_KEYS = ("KeyW", "ArrowUp")
BACK_KEYS = ("KeyS", "ArrowDown")
LEFT_KEYS = ("KeyA", "ArrowLeft")
RIGHT_KEYS = ("KeyD", "ArrowRight")
JUMP_KEY = "Space"
SPRINT_KEY = "ShiftLeft"
NOSE_KEY, TAIL_KEY, HEEL_KEY, TOE_KEY = "KeyI", "KeyK", "KeyJ", "KeyL"
"""They hold the right stick half-way up, down, left and right."""
BACKSIDE_KEY, FRONTSIDE_KEY = "KeyO", "KeyU"
FRONT_HAND_KEY, BACK_HAND_KEY = "KeyN", "KeyM"
SKATER_KEYS = {
    "push, brake and turn": (*FORWARD_KEYS, *BACK_KEYS, *LEFT_KEYS, *RIGHT_KEYS),
    "jump": (JUMP_KEY,),
    "run": (SPRINT_KEY,),
    "tricks": (NOSE_KEY, TAIL_KEY, HEEL_KEY, TOE_KEY, BACKSIDE_KEY, FRONTSIDE_KEY),
    "grabs": (FRONT_HAND_KEY, BACK_HAND_KEY),
}
"""Every key that the skater reads, by what it does."""
STICK_RIM = 0.75
"""Beyond this, the right stick winds up for a flick. Short of it, it shifts the weight."""

_INDEX = {name: action - min(ACTIONS) for action, name in ACTIONS.items()}
_PRESSED = 0.5
_LEANING = 0.2


class SkaterControls(NamedTuple):
    forward: float = 0.0
    turn: float = 0.0
    """Positive is left."""
    brake: bool = False
    sprint: bool = False
    jump: bool = False
    swap: bool = False
    """Get on or off the board."""
    lean: float = 0.0
    """The right stick, where positive is the nose."""
    skew: float = 0.0
    """The right stick, where positive is right."""
    shove: int = 0
    """The way in which a pop spins the board, where positive is backside."""
    front_hand: bool = False
    back_hand: bool = False
    strong: bool = False
    """Spin the board or the body twice as much."""

    @property
    def direction(self) -> tuple[int, int]:
        """The nearest of the right stick's eight directions, as signs of `skew` and `lean`."""
        reach = math.hypot(self.skew, self.lean)
        if reach < _LEANING:
            return 0, 0
        least = reach * math.sin(math.pi / 8)
        across = (self.skew > least) - (self.skew < -least)
        return across, (self.lean > least) - (self.lean < -least)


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
    turn = axis(LEFT_KEYS, RIGHT_KEYS, -actions[_INDEX["LeftStickX"]])
    if not on_board:
        sprint, jump = SPRINT_KEY in keys or pressed("A"), JUMP_KEY in keys or pressed("X")
        return SkaterControls(forward, turn, sprint=sprint, jump=jump, swap=pressed("Y"))
    return SkaterControls(
        forward=1.0 if pressed("A") or pressed("X") else forward,
        turn=turn,
        brake=pressed("B") or (forward < 0 and not (pressed("A") or pressed("X"))),
        jump=JUMP_KEY in keys,
        swap=pressed("Y"),
        lean=axis((NOSE_KEY,), (TAIL_KEY,), 0) / 2 or actions[_INDEX["RightStickY"]],
        skew=axis((TOE_KEY,), (HEEL_KEY,), 0) / 2 or actions[_INDEX["RightStickX"]],
        shove=(BACKSIDE_KEY in keys) - (FRONTSIDE_KEY in keys),
        front_hand=FRONT_HAND_KEY in keys or pressed("LT"),
        back_hand=BACK_HAND_KEY in keys or pressed("RT"),
        strong=SPRINT_KEY in keys or pressed("RB"),
    )
