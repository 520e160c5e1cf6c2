"""Which calls a function can lead to, minding conditions that its arguments decide."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..syntax.nodes import (
    Call,
    Function,
    Index,
    Literal,
    Name,
    Node,
    Operation,
    Variable,
    definition,
)
from .evaluator import Evaluator
from .values import Constant, Data, OwnFunction, OwnTable, likely

Known = Mapping[Variable, Any]
"""The values of the variables that are certain on one path."""

_UNDECIDED = object()
_SOME_OBJECT = object()
_MOST_PATHS = 4
_DEEPEST_CONDITION = 8


def reachable(evaluator: Evaluator, functions: list[Function], given: Known) -> Iterator[Call]:
    waiting = [(function, given) for function in functions]
    seen = {function: [given] for function in functions}
    while waiting:
        function, known = waiting.pop()
        for call in function.calls:
            if any(_truth(test, known) is (not outcome) for test, outcome in call.guards):
                continue
            yield call
            for callee in _callees(evaluator, call):
                passed = {**given, **_passed(evaluator, call, callee, known)}
                paths = seen.setdefault(callee, [])
                if passed not in paths and len(paths) < _MOST_PATHS:
                    paths.append(passed)
                    waiting.append((callee, passed))


def _callees(evaluator: Evaluator, call: Call) -> list[Function]:
    if module := evaluator.required_module(call):
        return [module]
    functions = [v.node for v in evaluator.values(call.callee) if isinstance(v, OwnFunction)]
    # Of several, it is not known which runs when, unless the game chooses: `handlers[event.name]`.
    lookup = definition(call.callee)
    keys = likely(evaluator.values(lookup.key)) if isinstance(lookup, Index) else ()
    by_the_game = keys and all(isinstance(key, Data) for key in keys)
    return functions if len(functions) == 1 or by_the_game else []


def _passed(evaluator: Evaluator, call: Call, callee: Function, known: Known) -> Known:
    passed = {}
    for position, param in enumerate(callee.params):
        node = call.args[position] if position < len(call.args) else None
        if isinstance(node, Name) and node.variable in known:
            passed[param] = known[node.variable]
            continue
        match evaluator.argument(call, position):
            case [Constant(value=value)]:
                passed[param] = value
            case [OwnTable() | OwnFunction()]:
                passed[param] = _SOME_OBJECT
    # `value = value or default` is the one assignment that leaves a true value as it is.
    return {
        param: value
        for param, value in passed.items()
        if len(param.sources) == 1 or (param.default and _is_true(value))
    }


def _is_true(value: Any) -> bool:
    return value is not None and value is not False


def _value(node: Node, known: Known) -> Any:
    if isinstance(node, Literal):
        return node.value
    return known.get(node.variable, _UNDECIDED) if isinstance(node, Name) else _UNDECIDED


def _truth(node: Node, known: Known, depth: int = 0) -> bool | None:
    """Whether the condition holds, or None if that is open."""
    if not isinstance(node, Operation) or depth > _DEEPEST_CONDITION:
        return None if (value := _value(node, known)) is _UNDECIDED else _is_true(value)
    if node.operator in ("==", "~="):
        left, right = (_value(operand, known) for operand in node.operands)
        if _UNDECIDED in (left, right) or left is right is _SOME_OBJECT:
            return None
        equal = left == right and (type(left) is bool) == (type(right) is bool)
        return equal == (node.operator == "==")
    if node.operator not in ("not", "and", "or"):
        return None
    truths = [_truth(operand, known, depth + 1) for operand in node.operands]
    if node.operator == "not":
        return None if truths[0] is None else not truths[0]
    decisive = node.operator == "or"
    return decisive if decisive in truths else None if None in truths else not decisive
