"""What the debugger and its worker process say to each other."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

StopReason = Literal["entry", "breakpoint", "step", "pause", "exception"]


class Position(NamedTuple):
    """A moment of a run: the number of a callback's call, and that of a line run within it."""

    call: int
    step: int


class Motion(StrEnum):
    """A way to go on from a stop."""

    CONTINUE = "continue"
    STEP_IN = "step"
    STEP_OVER = "next"
    STEP_OUT = "out"
    NEXT_TICK = "tick"
    STEP_BACK = "back"
    BACK_A_TICK = "back tick"
    REVERSE = "reverse"

    @property
    def is_backward(self) -> bool:
        return self in (Motion.STEP_BACK, Motion.BACK_A_TICK, Motion.REVERSE)


@dataclass(frozen=True)
class Breakpoint:
    """Stops on `lines` of the entry file, or at the first line that runs from `tick` on."""

    id: int
    lines: tuple[int, ...] = ()
    tick: int | None = None
    condition: str | None = None
    log: str | None = None
    """Printed in place of stopping, with each `{expression}` filled in."""


@dataclass(frozen=True)
class Breakpoints:
    """Everything that stops a run."""

    points: tuple[Breakpoint, ...] = ()
    on_error: bool = True


@dataclass(frozen=True)
class Goal:
    """Where a replay is going. Until it is there, it neither stops nor prints."""

    position: Position
    line: int | None = None
    """If given, the goal is this line's first run from `position` on, before the call `end`."""
    end: int = 0
    is_hit: bool = False
    """Whether the run goes back to a breakpoint, and not by a step."""
    seeks_hit: bool = False
    """If true, the goal is the last breakpoint hit before `position`, which is not known yet."""


START = Goal(Position(0, 0))


class StackFrame(NamedTuple):
    name: str
    file: str
    line: int


@dataclass(frozen=True)
class Stop:
    """The mod is paused, before the line of its innermost frame or after an error there."""

    reason: StopReason
    tick: int
    callback: str
    peer: str | None
    frames: tuple[StackFrame, ...]
    text: str = ""
    """The error's message, or why a breakpoint's condition failed."""
    hit: tuple[int, ...] = ()
    """The ids of the breakpoints."""


@dataclass(frozen=True)
class Running:
    """The worker asks for new `Orders` without having stopped."""


@dataclass(frozen=True)
class Orders:
    """The answer to `Running`, or with a `motion` to `Stop`."""

    breakpoints: Breakpoints
    motion: Motion | None = None
    pause: bool = False


@dataclass(frozen=True)
class Evaluate:
    """Asks a stopped worker for a `Variable`. Frames count from 1."""

    expression: str
    frame: int


@dataclass(frozen=True)
class ListVariables:
    """Asks a stopped worker for the `Variable`s of a frame, or of the table with that reference."""

    kind: Literal["locals", "upvalues", "globals", "fields"]
    number: int = 0
