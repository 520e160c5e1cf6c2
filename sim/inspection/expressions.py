"""Evaluating an expression in a live mod, once or after every tick."""

import re
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from ...base.errors import SkatemodError
from ...base.hints import quote

if TYPE_CHECKING:
    from ..games.game import SimGame
    from ..mods.inspector import Evaluation
    from ..run.session import Session

_IN_FILE = re.compile(r"\s*((?:[\w ./\\-]|<skatemod>)+\.lua):(.+)", re.DOTALL)


class Traces(dict[str, list[dict[str, Any]]]):
    """For each expression, its `tick` and `value` at every change, and an `error` if it failed."""


def split_file(expression: str) -> tuple[str, str | None]:
    """`FILE.lua:EXPRESSION` as the expression and the file, which is None if there is none."""
    match = _IN_FILE.fullmatch(expression)
    return (match[2], match[1]) if match else (expression, None)


def evaluate(game: "SimGame", mod: str, expression: str, file: str | None = None) -> "Evaluation":
    """Evaluate between two ticks, at the top level of `file` or of the one that it starts with."""
    inspector = game.mods[mod].inspector
    if inspector is None:
        raise SkatemodError(f"cannot evaluate {quote(expression)}: the mod {mod} is not running")
    expression, file = (expression, file) if file else split_file(expression)
    return inspector.evaluate(expression, file, game.snapshot)


def check_expression(expression: str) -> None:
    """Raise `SkatemodError` unless this is a Lua expression."""
    from ..lua.sandbox import new_runtime

    problem_of = new_runtime().eval("function(text) return select(2, load(text, '=', 't')) end")
    problem = problem_of(f"return {expression}".encode(errors="replace"))
    if problem or not expression.strip():
        cause = re.sub(r"\A:\d+: ", "", (problem or b"it is empty").decode(errors="replace"))
        help_text = "write it as it would stand after `return`, such as state.speed"
        raise SkatemodError(f"{quote(expression)} is not a Lua expression: {cause}", help_text)


class Tracer:
    """Records expressions, evaluated in the first mod of the first player after each tick."""

    def __init__(self, expressions: Iterable[str] = ()) -> None:
        self.traces = Traces()
        for expression in expressions:
            self.add(expression)

    def add(self, expression: str) -> None:
        check_expression(split_file(expression)[0])
        self.traces.setdefault(expression, [])

    def remove(self, expression: str) -> None:
        self.traces.pop(expression, None)

    def attach(self, session: "Session") -> None:
        game = session.host
        game.observers.append(partial(self._sample, game, session.mods[0].manifest.id))

    def trial_hook(self) -> None:
        """Trials do not run the mod."""

    def finish(self) -> Traces:
        return self.traces

    def _sample(self, game: "SimGame", mod: str) -> None:
        from ..mods.inspector import ExpressionError

        for expression, entries in self.traces.items() if game.mods[mod].running else ():
            try:
                entry = {"value": evaluate(game, mod, expression).value}
            except ExpressionError as error:
                entry = {"value": None, "error": error.message}
            # As text, since NaN differs from itself and true equals 1.
            if not entries or repr({**entries[-1], "tick": 0}) != repr({"tick": 0, **entry}):
                entries.append({"tick": game.tick, **entry})
