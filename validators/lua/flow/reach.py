"""Finds the calls that a function can lead to, skipping branches that its arguments rule out."""

from collections.abc import Iterator
from functools import partial

from ....game.sdk.spec.scalars import Choice
from ..syntax.nodes import Call, FunctionBody, Index, Name, definition
from .conditions import Known, known_parameters, may_run, stays
from .evaluator import Evaluator
from .values import Data, OwnFunction, likely

_MAX_PATHS = 4


def reachable(evaluator: Evaluator, functions: list[FunctionBody], given: Known) -> Iterator[Call]:
    waiting = [(function, given) for function in functions]
    seen = {function: [given] for function in functions}
    while waiting:
        function, known = waiting.pop()
        for call in function.calls:
            if not may_run(call.guards, known):
                continue
            yield call
            for callee in _callees(evaluator, call):
                passed = {**given, **_passed(evaluator, call, callee, known)}
                paths = seen.setdefault(callee, [])
                if passed not in paths and len(paths) < _MAX_PATHS:
                    paths.append(passed)
                    waiting.append((callee, passed))


def _callees(evaluator: Evaluator, call: Call) -> list[FunctionBody]:
    """The function that `call` runs. Several count only if the game picks: `on[event.name]`."""
    if module := evaluator.required_module(call):
        return [module]
    values, lookup = evaluator.values(call.callee), definition(call.callee)
    by_the_game = False
    if isinstance(lookup, Index):
        match likely(evaluator.values(lookup.key)):
            case [Data(spec=Choice(words=words))]:
                tables = likely(evaluator.values(lookup.base))
                values = [v for t in tables for w in words for v in evaluator.member(t, w, lookup)]
                by_the_game = True
            case [Data()]:
                by_the_game = True
    functions = [value.node for value in values if isinstance(value, OwnFunction)]
    return functions if len(functions) == 1 or by_the_game else []


def _passed(evaluator: Evaluator, call: Call, callee: FunctionBody, known: Known) -> Known:
    passed_on = {
        param: known[node.variable]
        for param, node in zip(callee.params, call.args, strict=False)
        if isinstance(node, Name) and node.variable in known and stays(param, known[node.variable])
    }
    return {**known_parameters(callee, partial(evaluator.argument, call)), **passed_on}
