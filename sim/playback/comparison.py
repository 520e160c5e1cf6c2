"""How a run differs from the game's: the first difference, and how fast the bodies drift."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec

from ...base.geometry.vectors import ZERO, Quat, Vec3, compose, inverse, rotation_vector, sub
from ...game.sdk.catalog import Sdk
from ...game.sdk.model import Queues
from ...game.sdk.values import ArgumentError
from ...project.mod import Mod
from ..core.commands import Command
from ..physics.specs import BodyState
from .log import RecordedCall

TOLERANCE_M = 0.01
TOLERANCE_DEGREES = 1.0


class Difference(NamedTuple):
    tick: int
    what: str
    game: Any
    sim: Any


class RecordedBody(msgspec.Struct):
    """A body or an API 1 vehicle in the game. Early vehicles show no velocities."""

    position: Vec3
    rotation: Quat
    linvel: Vec3 | None = None
    angvel: Vec3 | None = None


@dataclass
class _BodyErrors:
    first_tick: int | None = None
    """When it was first outside the tolerance."""
    offset: Vec3 = ZERO
    """From the game's position to ours, as the present second began."""
    drifts: list[float] = field(default_factory=list)


class Comparison:
    """Collects the differences between our run and the game's."""

    def __init__(self, sdk: Sdk) -> None:
        self.ticks = 0
        self.first: Difference | None = None
        self.same_calls = True
        """The mod has made just the calls that it made in the game."""
        self.bodies_strayed = False
        self.left_out = 0
        """How many calls could not be compared."""
        self.game_error: dict[str, Any] | None = None
        self._sdk = sdk
        self._bodies: dict[str, _BodyErrors] = {}
        self._ray_errors: list[float] = []

    def differs(self, what: str, game: Any, sim: Any) -> None:
        self.first = self.first or Difference(self.ticks, what, game, sim)

    def check_commands(self, game: Sequence[RecordedCall], ours: Sequence[Command]) -> None:
        for number, (theirs, mine) in enumerate(zip_longest(game, ours), start=1):
            self.check_call(f"command {number}", theirs, mine)

    def check_call(self, label: str, game: RecordedCall | None, ours: Command | None) -> None:
        """Compare two calls as the game would carry them out, with their defaults filled in."""
        if not self.same_calls:
            return
        expected = game and self._bound(game)
        if game and ours and not expected and self._may_send(game.function, ours.kind):
            self.left_out += 1
            return
        if expected and ours and expected[0] == ours.kind:
            found = _first_mismatch(_without_token(expected[1]), _without_token(ours.fields))
            if found is None:
                return
            what, theirs, mine = f"{ours.kind}{found[0]}", *found[1:]
            label += f" ({key})" if isinstance(key := ours.fields.get("key"), str) else ""
        else:
            what, mine = "kind", ours and ours.kind
            theirs = expected[0] if expected else game and game.function
        self.same_calls = False
        self.differs(f"{label}: {what}", theirs, mine)

    def check_ray(self, game: Any, ours: Any) -> None:
        theirs, mine = (
            hit.get("toi") if isinstance(hit, Mapping) else None for hit in (game, ours)
        )
        if theirs is None or mine is None:
            error = 0.0 if theirs is mine else math.inf
        else:
            error = abs(theirs - mine)
        self._ray_errors.append(error)
        if error > TOLERANCE_M:
            self.differs("the distance of a raycast's hit", theirs, mine)

    def check_body(self, key: str, game: RecordedBody | None, ours: BodyState | None) -> None:
        if game is None or ours is None:
            return self.differs(f"whether body {key} exists", game is not None, ours is not None)
        turn = math.hypot(*rotation_vector(compose(inverse(game.rotation), ours.rotation)))
        errors = self._bodies.setdefault(key, _BodyErrors())
        if not math.dist(game.position, ours.position) <= TOLERANCE_M:
            self.differs(f"the position of body {key}", game.position, ours.position)
        elif not math.degrees(turn) <= TOLERANCE_DEGREES:
            self.differs(f"the rotation of body {key}", game.rotation, ours.rotation)
        else:
            return None
        self.bodies_strayed, errors.first_tick = True, errors.first_tick or self.ticks
        return None

    def end_second(self, key: str, game: Vec3, ours: Vec3) -> None:
        """Note how far a body has drifted. Once any has strayed, all are put back each second."""
        errors, offset = self._bodies[key], sub(ours, game)
        errors.drifts.append(math.dist(offset, errors.offset))
        errors.offset = ZERO if self.bodies_strayed else offset

    def to_json(self) -> dict[str, Any]:
        drifts = [drift for errors in self._bodies.values() for drift in errors.drifts]
        both_hit = [error for error in self._ray_errors if error < math.inf]
        return {
            "ticks": self.ticks,
            "first_difference": self.first
            and msgspec.to_builtins(self.first._asdict(), enc_hook=str),
            "same_calls": self.same_calls,
            "tolerance": {"metres": TOLERANCE_M, "degrees": TOLERANCE_DEGREES},
            "drift": _spread(drifts),
            "bodies": {
                key: {"first_tick": errors.first_tick, "drift": _spread(errors.drifts)}
                for key, errors in sorted(self._bodies.items())
            },
            "rays": {
                "count": len(self._ray_errors),
                "hit_or_miss_differs": len(self._ray_errors) - len(both_hit),
                "largest_error": max(both_hit, default=0.0),
            },
            "game_error": self.game_error,
        }

    def _may_send(self, function: str, kind: str) -> bool:
        """Whether a call whose arguments are unknown can have been a command of that kind."""
        effect = self._sdk.functions[function].effect if function in self._sdk.functions else None
        if not isinstance(effect, Queues):
            return kind == function
        return bool(effect.requested or effect.for_mod_body) or kind == effect.kind

    def _bound(self, call: RecordedCall) -> tuple[str, dict[str, Any]] | None:
        function = self._sdk.functions.get(call.function)
        if call.arguments is None or function is None:
            return None
        count = len(function.params)
        try:
            return self._sdk.binder(call.function)([*call.arguments, *[None] * count][:count])
        except ArgumentError:
            return None


def _spread(metres: list[float]) -> dict[str, float] | None:
    return {"mean": sum(metres) / len(metres), "max": max(metres)} if metres else None


def _without_token(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name != "token"}


def _first_mismatch(game: Any, ours: Any) -> tuple[str, Any, Any] | None:
    """The path to the first value that differs, and both values. A vector is one value."""
    if game == ours or (game != game and ours != ours):
        return None
    if isinstance(game, dict) and isinstance(ours, dict):
        parts = [(f".{name}", game.get(name), ours.get(name)) for name in game | ours]
    elif (
        isinstance(game, list | tuple) and isinstance(ours, list | tuple) and len(game) == len(ours)
    ):
        parts = [(f"[{n}]", *pair) for n, pair in enumerate(zip(game, ours, strict=True), start=1)]
    else:
        return "", game, ours
    for step, theirs, mine in parts:
        if found := _first_mismatch(theirs, mine):
            is_vector = step.startswith("[") and len(parts) <= 4 and isinstance(mine, float)
            return ("", game, ours) if is_vector else (step + found[0], *found[1:])
    return None


def locate_game_error(text: str, mod: Mod) -> dict[str, Any]:
    """The game's error, with the lines of the entry file turned into the author's own."""
    last_line = mod.entry_source().count("\n") + 1
    # Lua shortens a long chunk name from the left.
    chunk = re.escape(f"{mod.manifest.id}/{mod.manifest.entry}")
    position = re.compile(rf"(?:{chunk}|\.\.\.[^\s:]*):(\d{{1,9}})")
    lines = [int(line) for line in position.findall(text) if 0 < int(line) <= last_line]

    def located(found: re.Match[str]) -> str:
        line = int(found[1])
        return "{}:{}".format(*mod.locate(line)) if line in lines else "the recorder"

    file, line = mod.locate(lines[0]) if lines else (None, None)
    return {"message": position.sub(located, text.partition("\n")[0]), "file": file, "line": line}
